(* A member that is only its own stand-in stays undefined. *)
module rec Same : sig val f : int -> float end = Same
module rec Half : sig val f : int -> float val g : int -> float end = struct let f = Half.f let g = float end
let attempt f = try Printf.printf "%g\n" (f 1) with Undefined_recursive_module (_, line, column) -> Printf.printf "%d:%d\n" line column
let () = List.iter attempt [ Same.f; Half.f; Half.g ]
