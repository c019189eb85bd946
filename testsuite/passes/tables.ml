let steps = [| 1; -1 |]
let () = print_int steps.(Sys.opaque_identity 1)
