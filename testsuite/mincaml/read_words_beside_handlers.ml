(* No handler could catch a Failure from these calls, so they read words. *)
let first = try read_int () with End_of_file -> 0
let other = try int_of_string "x" with Failure _ -> 10
let second = Fun.protect read_int ~finally:ignore
let third = try read_int () with Failure _ -> -1
let () = Printf.printf "%d %d %d %d\n" first other second third
