(* A plugin that cannot be loaded is an error that the program can handle. *)
external scale : ((float)[@unboxed]) -> ((int)[@untagged]) -> ((float)[@unboxed])
  = "caml_ldexp_float" "caml_ldexp_float_unboxed" [@@noalloc]

let () =
  let file = Dynlink.adapt_filename "absent.cma" in
  try Dynlink.loadfile file
  with Dynlink.Error (Cannot_open_dynamic_library _) -> Printf.printf "%s %g\n" file (scale 1.5 2)
