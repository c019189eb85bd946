(* Lets stubs raise Unix_error, in a program that has both them and Unix. *)

let () = Callback.register_exception "Unix.Unix_error" (Mlc_unix.Unix_error (E2BIG, "", ""))
