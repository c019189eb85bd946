let[@inline never] rec sum i n s = if i < n then sum (i + 1) n (s + i) else s
let () = print_int (sum 0 (Sys.opaque_identity 10) 0)
