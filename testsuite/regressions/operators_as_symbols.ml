(* A linker takes `@` in a symbol to start its version, so these all had one name. *)
let[@inline never] ( @@ ) x count = Array.make count x
let[@inline never] ( @@@ ) x count = List.init count (fun _ -> x)
let () = Printf.printf "%d %g %s\n" (1 @@ 2).(1) (2.5 @@ 3).(2) (String.concat "" ("ab" @@@ 2))
