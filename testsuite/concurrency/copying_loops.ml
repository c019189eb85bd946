(* Where there are domains, LLVM must not make a call of a loop that copies. *)
let source = Array.init 300 (fun i -> i * i)
let target = Array.make 300 0
let floats = Array.init 300 float_of_int
let more_floats = Array.make 300 0.

let () =
  Domain.join (Domain.spawn ignore);
  for i = 0 to 299 do target.(i) <- source.(i) done;
  for i = 0 to 299 do more_floats.(i) <- floats.(i) done;
  for i = 0 to 298 do source.(i) <- source.(i + 1) done;
  for i = 0 to 299 do floats.(i) <- 0. done;
  let at = Sys.opaque_identity 200 in
  Printf.printf "%d %d %g %g\n" source.(at) target.(at) floats.(at) more_floats.(at)
