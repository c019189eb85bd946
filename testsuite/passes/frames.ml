let rec count n = if n = 0 then 0 else try count (n - 1) with _ -> 1
let () = print_int (count 3)
