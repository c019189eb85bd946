let rec sum n = if n = 0 then 0 else n + sum (n - 1)
let () = print_int (sum (Sys.opaque_identity 1000))
