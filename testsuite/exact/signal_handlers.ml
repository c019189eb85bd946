(* Handlers run in code that allocates nothing, may raise, and may write what that code reads. *)
let send name = ignore (Sys.command (Printf.sprintf "(sleep 0.05; kill -%s %d) &" name (Unix.getpid ())))
let interrupt name work =
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> raise Exit));
  try send "USR1"; work () with Exit -> print_endline (name ^ " interrupted")
let rec spin n = spin (n + 1)
let rec even n = n < 0 || odd n and odd n = n < 0 || even n
let rec fib n = if n < 2 then (n, 1) else let a, i = fib (n - 1) and b, j = fib (n - 2) in (a + b, i + j)
let again = ref ignore
let describe = function Sys.Signal_default -> "default" | Signal_ignore -> "ignore" | Signal_handle _ -> "handle"
let () =
  interrupt "loop" (fun () -> while true do () done);
  interrupt "count" (fun () -> for _ = 1 to max_int do () done);
  interrupt "tail call" (fun () -> spin 0);
  interrupt "mutual" (fun () -> ignore (even (Sys.opaque_identity 0)));
  interrupt "tree" (fun () -> print_int (fst (fib 80)));
  interrupt "closure" (fun () -> again := (fun () -> !again ()); !again ());
  interrupt "sleep" (fun () -> Unix.sleep 1000);
  let stop = ref false and seen = ref 0 in
  Sys.set_signal Sys.sigusr2 (Signal_handle (fun number -> seen := number; stop := true));
  send "USR2";
  while not !stop do () done;
  Printf.printf "%b\n" (!seen = Sys.sigusr2);
  (match Sys.signal Sys.sigusr2 Signal_ignore with Signal_handle old -> old 5 | _ -> ());
  Printf.printf "%d\n" !seen;
  print_endline (describe (Sys.signal Sys.sigusr2 Signal_default));
  print_endline (describe (Sys.signal Sys.sigusr2 Signal_default));
  let refused number = try Sys.set_signal number Signal_ignore with e -> print_endline (Printexc.to_string e) in
  refused Sys.sigkill; refused 0; refused 1000;
  Sys.poll_actions ()
