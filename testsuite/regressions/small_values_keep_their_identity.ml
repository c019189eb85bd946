(* Equal records, tuples and constructors that were made separately are not identical. *)
type point = { x : int; y : int }
type shape = Empty | Circle of float | Box of int * int

let check make =
  let first = make (Sys.opaque_identity 1) and second = make (Sys.opaque_identity 1) in
  let stored = Array.make 2 first in
  Printf.printf "%b %b %b %b %b\n" (first = second) (first == second) (stored.(1) == first)
    (List.memq second [first]) (List.assq second [first, false; second, true])

let () =
  check (fun n -> { x = n; y = n });
  check (fun n -> (n, "one"));
  check (fun n -> Some n);
  check (fun n -> Circle (float n));
  check (fun n -> Box (n, n));
  check (fun _ -> Empty)
