let[@inline never] scale (_unused : int) n x = x * n
let () = print_int (scale 1 3 (Sys.opaque_identity 4) + scale 2 3 5)
