(* An inner loop that carries nothing from round to round has no lanes to run side by side. *)
let limit = ref (Sys.opaque_identity 0)

let () =
  for i = 1 to Sys.opaque_identity 40 do
    while !limit * i > 0 do () done
  done;
  print_endline "done"
