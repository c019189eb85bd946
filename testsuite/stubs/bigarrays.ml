(* C and ML see the same elements, whichever of them made the array. *)
open Bigarray
external wrap_table : unit -> (int32, int32_elt, c_layout) Array2.t = "wrap_table"
external table_corner : unit -> int = "table_corner"
external squares : int -> (int, int_elt, fortran_layout) Array1.t = "squares"
external scale : (float, float32_elt, _) Array1.t -> float -> int = "scale"

let () =
  let row = Array2.slice_left (wrap_table ()) 1 in
  row.{2} <- Int32.add row.{0} 38l;
  Printf.printf "%d\n" (table_corner ());
  let tail = Array1.sub (squares 10) 8 3 in
  Gc.compact ();
  Printf.printf "%d %d\n" tail.{1} tail.{3};
  let numbers = Array1.init float32 c_layout 6 float in
  let before = numbers.{3} in
  let bytes = scale (Array1.sub numbers 2 3) 1.5 in
  Printf.printf "%d %g %g %g\n" bytes before numbers.{3} numbers.{5}
