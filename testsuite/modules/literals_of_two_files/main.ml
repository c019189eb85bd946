(* Each file has its own copy of a literal, which Marshal shows. *)
let size value = String.length (Marshal.to_string value [])
let () = Printf.printf "%d %b\n" (size ("shared", Other.name)) (Sys.opaque_identity "shared" == Other.name)
