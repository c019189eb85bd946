(* Children, their pipes and their signals. *)
open Unix

let attempt name f =
  Printf.printf "%s: %s\n%!" name (try f () with failure -> Printexc.to_string failure)

let status = function
  | WEXITED code -> Printf.sprintf "exited %d" code
  | WSIGNALED signal -> Printf.sprintf "killed by %d" signal
  | WSTOPPED signal -> Printf.sprintf "stopped by %d" signal

let in_child name f =
  attempt name (fun () -> match fork () with 0 -> f (); exit 0 | child -> status (snd (waitpid [] child)))

let () =
  in_child "exit" (fun () -> at_exit (fun () -> print_endline "at exit"); exit 3);
  in_child "_exit" (fun () -> print_string "lost"; _exit 4);
  in_child "killed" (fun () -> kill (getpid ()) Sys.sigterm; sleep 5);
  in_child "collects" (fun () -> let l = List.init 1000 Fun.id in Gc.compact (); exit (List.length l / 100));
  in_child "exec" (fun () -> execvpe "sh" [| "sh"; "-c"; "echo \"$A [$0]\"; exit 5"; "" |] [| "A=b" |]);
  attempt "no program" (fun () -> execv "/no/such" [| "x" |]);
  attempt "zero byte" (fun () -> execvp "sh" [| "a\000" |]);
  attempt "no child" (fun () -> status (snd (wait ())));
  attempt "system" (fun () -> status (system "exit 7"));
  putenv "UNIX_TEST" "yes";
  attempt "inherited" (fun () ->
      let output = open_process_in "echo $UNIX_TEST" in
      let line = input_line output in
      line ^ " " ^ status (close_process_in output));
  attempt "environment" (fun () ->
      unsafe_getenv "UNIX_TEST" ^ string_of_bool (Array.mem "UNIX_TEST=yes" (environment ())));
  attempt "full" (fun () ->
      let ((output, input, errors) as pipes) = open_process_full "read x; echo $x$Y; echo no >&2" [| "Y=!" |] in
      output_string input "hi\n";
      flush input;
      let out = input_line output in
      let err = input_line errors in
      assert (process_full_pid pipes > 0);
      out ^ err ^ " " ^ status (close_process_full pipes));
  attempt "to child" (fun () ->
      let input = open_process_args_out "cat" [| "cat" |] in
      output_string input "through cat\n";
      status (close_process_out input));
  attempt "stranger" (fun () -> status (close_process_in Stdlib.stdin));
  attempt "swapped" (fun () ->
      status (snd (waitpid [] (create_process "sh" [| "sh"; "-c"; "echo swapped >&2" |] stdin stderr stdout))))

let () =
  let seen = ref 0 in
  let mask () = String.concat "," (List.map string_of_int (sigprocmask SIG_BLOCK [])) in
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> incr seen; attempt "in handler" mask));
  kill (getpid ()) Sys.sigusr1;
  Printf.printf "%d\n" !seen;
  ignore (sigprocmask SIG_BLOCK [ Sys.sigusr1; Sys.sigusr2 ]);
  kill (getpid ()) Sys.sigusr1;
  kill (getpid ()) Sys.sigusr2;
  Printf.printf "%d %b\n" !seen (sigpending () = [ Sys.sigusr2; Sys.sigusr1 ]);
  Sys.set_signal Sys.sigusr2 Signal_ignore;
  ignore (sigprocmask SIG_SETMASK []);
  Printf.printf "%d\n" !seen;
  let exit, _ = pipe () in
  let ticking period = ignore (setitimer ITIMER_REAL { it_interval = period; it_value = period }) in
  let interrupted name handler call =
    attempt name (fun () ->
        Sys.set_signal Sys.sigalrm (Signal_handle (fun _ -> handler ()));
        ticking 0.02;
        Fun.protect ~finally:(fun () -> ticking 0.) (fun () -> call (); "returned"))
  in
  let read () = ignore (read exit (Bytes.create 1) 0 1) in
  interrupted "read" ignore read;
  interrupted "select" ignore (fun () -> ignore (select [ exit ] [] [] (-1.)));
  interrupted "pause" ignore pause;
  interrupted "sleep" ignore (fun () -> sleepf 0.05);
  interrupted "raising" (fun () -> Sys.set_signal Sys.sigalrm Signal_ignore; raise Exit) read;
  Printf.printf "%g\n" (getitimer ITIMER_REAL).it_value
