(* Comparing with an unknown value leaves code that reads a known mutable block as each other case. *)
type 'a shape =
  | Neither
  | One of 'a
  | Unknown
  | Two of 'a * int
  | Other of int
  | Named of { value : 'a; mutable uses : int }

let () = print_endline (string_of_bool (Named { value = (false, 0L, 'a'); uses = 2 } >= (Array.make 2 Neither).(0 land 1)))
