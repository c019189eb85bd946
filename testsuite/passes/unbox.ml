type shape = Nothing | Box of float * float * float * int * shape
let[@inline never] area large side =
  let shape = if large then Box (side, side, 1., 0, Nothing) else Box (1., side, 2., 1, Nothing) in
  print_newline ();
  match shape with Box (w, h, _, _, _) -> w *. h | Nothing -> 0.
let () = print_float (area (Sys.opaque_identity true) (Sys.opaque_identity 3.))
