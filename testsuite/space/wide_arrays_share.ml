(* An array of one shared value, or of one constant, takes a word for each element. *)
type slot = Empty | Full of int * float * float
let size = Sys.opaque_identity 200_000
let live () = Gc.full_major (); (Gc.stat ()).live_words
let () =
  let before = live () and x = Sys.opaque_identity 1. in
  let slots = Array.make size Empty and rows = Array.make size (x, x, x, x, x, x, x, x) in
  let grid = Array.make_matrix 10 (size / 10) Empty in
  slots.(1) <- Full (1, x, x);
  grid.(1).(1) <- slots.(1);
  rows.(2) <- (2., x, x, x, x, x, x, 3.);
  Printf.printf "%b\n" (live () - before < 4 * size);
  let a, _, _, _, _, _, _, h = rows.(Sys.opaque_identity 2) in
  Printf.printf "%g %b %b\n" (a +. h) (slots.(0) = Empty) (grid.(1).(1) = slots.(1))
