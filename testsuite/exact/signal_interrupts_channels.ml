(* A signal interrupts a read or a write that is waiting. If its handler returns, nothing is lost. *)
let shell format = Printf.ksprintf (fun line -> ignore (Sys.command line)) format
let pid = Unix.getpid ()
let signals = ref 0
let counting () = Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> incr signals))
let raising () = Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> raise Exit))
let () =
  let folder = Filename.temp_dir "signals" "" in
  Sys.chdir folder;
  shell "mkfifo to_read to_write full go stop";
  (* A peer sends each signal while the program is waiting for it. *)
  let start () = close_out (open_out "go") in
  shell "(exec 3>to_read; cat go; printf ab >&3; sleep 0.1; kill -USR1 %d; sleep 0.1; echo cd >&3; cat stop; sleep 0.1; kill -USR1 %d; cat go) &" pid pid;
  let source = open_in "to_read" in
  counting ();
  start ();
  let line = input_line source in
  Printf.printf "%s %d\n" line !signals;
  raising ();
  (try close_out (open_out "stop"); ignore (input_char source) with Exit -> print_endline "read interrupted");
  start ();
  counting ();
  shell "(exec 3<to_write; sleep 0.1; kill -USR1 %d; sleep 0.1; kill -USR1 %d; sum=$(cksum <&3); echo $sum >full) &" pid pid;
  let out = open_out "to_write" in
  output_string out (String.init 300_000 (fun i -> Char.chr (i mod 251)));
  for i = 1 to 30_000 do output_binary_int out i done;
  close_out out;
  print_endline (In_channel.with_open_text "full" input_line);
  Sys.chdir "/";
  shell "rm -r %s" (Filename.quote folder)
