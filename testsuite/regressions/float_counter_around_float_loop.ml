(* A float that gains a step in each round cannot be foreseen by multiplying: each sum rounds. *)
let () =
  let step = Sys.opaque_identity 0.1 and c = ref (-1.) in
  for _ = 1 to Sys.opaque_identity 12 do
    let z = ref 0. in
    for _ = 1 to Sys.opaque_identity 40 do z := (!z *. !z) +. !c done;
    Printf.printf "%h\n" !z;
    c := !c +. step
  done
