(* A plugin that cannot be loaded is an error that the program can handle, and an event that no one
   records has no effect. *)
external scale : ((float)[@unboxed]) -> ((int)[@untagged]) -> ((float)[@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]

let () =
  let file = Dynlink.adapt_filename "absent.cma" in
  try Dynlink.loadfile file
  with Dynlink.Error (Cannot_open_dynamic_library _) -> Printf.printf "%s %g\n" file (scale 1.5 2)

type Runtime_events.User.tag += Loading

let () =
  let open Runtime_events in
  let event = User.register "loading" Loading Type.span in
  User.write event Begin;
  Printf.printf "%s %b %b\n" (User.name event) (User.tag event = Loading) (path () = None)
