(* C's variables keep values alive, and follow them when they move. *)
external hold : int -> string list -> unit = "hold"
external release : int -> unit = "release"
external replace : int -> string list -> unit = "replace"
external read : int -> string list = "read_cell"
external bracketed : unit -> string * string = "bracketed"

let count = 2000
let contents n = [ string_of_int n; "end" ]

let () =
  let expected = Array.init count Fun.id and wrong = ref 0 and seed = ref 1 in
  let random bound = seed := (!seed * 1103515245 + 12345) land 0x3FFF_FFFF; (!seed lsr 8) mod bound in
  Array.iter (fun i -> hold i (contents i)) expected;
  for round = 1 to 60_000 do
    let i = random count in
    if read i <> contents expected.(i) then incr wrong;
    expected.(i) <- round;
    if random 2 = 0 then replace i (contents round) else (release i; hold i (contents round));
    if round mod 500 = 0 then Gc.minor ();
    if round mod 10_000 = 0 then Gc.compact ()
  done;
  Printf.printf "%d wrong, %s\n" !wrong (List.hd (read 0));
  let watch = Weak.create count in
  for i = 0 to count - 1 do Weak.set watch i (Some (read i)) done;
  for i = 10 to count - 1 do release i done;
  Gc.full_major ();
  Printf.printf "%d held\n" (List.length (List.filter (Weak.check watch) (List.init count Fun.id)));
  let first, second = bracketed () in
  print_endline (first ^ " " ^ second)
