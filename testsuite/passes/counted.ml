let rec power x n = if n = 0 then 1 else x * power x (n - 1)
let () = print_int (power (Sys.opaque_identity 3) 5)
