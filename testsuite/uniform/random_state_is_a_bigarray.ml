(* A generator that is marshalled has OCaml's bytes, and goes on from where it was. *)
let state = Random.State.make [| 7 |]
let first = Random.State.bits state
let saved = Marshal.to_string (Random.State.copy state) []
let restored : Random.State.t = Marshal.from_string saved 0

let () =
  Printf.printf "%d %S %b\n" first saved (restored = state);
  Random.set_state restored;
  let drawn = Random.int 1000 in
  Printf.printf "%d %d\n" drawn (Random.State.int (Random.State.split restored) 1000)
