(* A value with a finaliser lives until its last field is read, though the optimiser knows the field. *)
type handle = { number : int; name : string }

let closed = ref []
let[@inline never] use number = Gc.full_major (); Printf.printf "%d %b\n" number (List.mem number !closed)

let[@inline never] session number =
  let handle = { number; name = string_of_int number } in
  Gc.finalise (fun handle -> closed := handle.number :: !closed) handle;
  use handle.number;
  (match handle with { number; _ } -> use number);
  print_endline handle.name

let () = session 3; use 3
