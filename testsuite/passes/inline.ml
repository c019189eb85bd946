let twice f x = f (f x)
let[@inline never] compute y = twice (fun n -> n + 1) y
let () = print_int (compute (Sys.opaque_identity 4))
