let rec paths n = if n < 2 then 1 else paths (n / 2) + paths (n / 3) + n
let () = print_int (paths (Sys.opaque_identity 1000))
