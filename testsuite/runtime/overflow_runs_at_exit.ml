(* The stack overflows among allocations, and the heap is still whole when at_exit runs. *)
let latest = ref []

let rec descend n =
  if n land 1023 = 0 then latest := [ string_of_int (n land 1); "kept" ];
  let below = descend (n + 1) in
  below + List.length !latest

let () =
  at_exit (fun () -> print_endline (String.concat " " !latest));
  print_int (descend 0)
