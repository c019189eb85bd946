let[@inline never] odd_squares l =
  l |> List.filter (fun x -> x land 1 = 1) |> List.map (fun x -> x * x) |> List.fold_left ( + ) 0
let () = print_int (odd_squares (Sys.opaque_identity [ 1; 2; 3 ]))
