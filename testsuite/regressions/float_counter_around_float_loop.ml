(* A float that gains a step in each round cannot be foreseen by multiplying: each sum rounds. *)
let[@inline never] total step rounds =
  let c = ref (-1.) and sum = ref 0. in
  for _ = 1 to rounds do
    let z = ref 0. and offset = !c in
    for _ = 1 to 4 * rounds do z := (!z *. !z) +. offset done;
    sum := !sum +. !z;
    c := !c +. step
  done;
  !sum

let () = Printf.printf "%h\n" (total (Sys.opaque_identity 0.1) (Sys.opaque_identity 12))
