let counts = [| 0 |]
let () = counts.(0) := 1
