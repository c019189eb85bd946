let[@inline never] pick i x = let v = [| x; x + 1 |] in v.(i)
let () = print_int (pick (Sys.opaque_identity 1) (Sys.opaque_identity 5))
