(* The order of finalisers, their exceptions, and their running with no call of Gc. *)
let[@inline never] watch action n = Gc.finalise (fun cell -> action !cell) (ref n)

let cells = ref (List.init 3 (fun n -> ref (n + 1)))

let () =
  List.iter (Gc.finalise (fun cell -> Printf.printf "%d " !cell)) !cells;
  cells := [];
  Gc.full_major ();
  print_newline ()

let () =
  watch (fun n -> failwith (string_of_int n)) 4;
  try Gc.full_major () with Failure text -> print_endline text

(* One finaliser does not start inside another, unless that one allows it. *)
let nest ~release =
  watch (fun _ ->
      if release then Gc.finalise_release ();
      watch (fun _ -> print_string "inner ") 0;
      Gc.full_major ();
      print_string "outer ") 0;
  Gc.full_major ();
  print_newline ()

let () = nest ~release:false; nest ~release:true

let () =
  let is_dead = ref false and recent = Array.make 1000 [] and round = ref 0 in
  watch (fun _ -> is_dead := true) 0;
  while not !is_dead do
    incr round;
    recent.(!round mod 1000) <- List.init 20 Fun.id
  done;
  print_endline "finalised while allocating"

let global = ref 0
let () = Gc.finalise (fun _ -> print_endline "too early") global; Gc.full_major ()
let () = try Gc.finalise_last ignore (float (Sys.opaque_identity 1)) with Invalid_argument text -> print_endline text
