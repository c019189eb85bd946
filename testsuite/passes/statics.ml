let counts = Array.make 2 0
let[@inline never] count i = counts.(i) <- counts.(i) + 1
let () = count (Sys.opaque_identity 1)
