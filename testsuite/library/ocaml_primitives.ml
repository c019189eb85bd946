(* Programs may declare OCaml's primitives by their own names. *)
external ( + ) : float -> float -> float = "%addfloat"
external times : int -> int -> int = "%mulint"
external set : bytes -> int -> char -> unit = "%bytes_unsafe_set"
external freeze : bytes -> string = "%bytes_to_string"
external code : char -> int = "%identity"
external of_bool : bool -> int = "%identity"

let () =
  let text = Bytes.make 2 'a' in
  set text 1 '\200';
  Printf.printf "%g %S %d %d\n" (1.5 + 2.0) (freeze text) (times 2 (code '\200')) (of_bool true)
