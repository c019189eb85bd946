(* The text of exceptions, lazy values, clocks, lexing buffers and the order of at_exit. *)
exception Mine of int

let () =
  List.iter (fun failure -> print_endline (Printexc.to_string failure))
    [ Not_found; Exit; Failure "x"; Stack_overflow; Out_of_memory; Assert_failure ("f.ml", 1, 2);
      Match_failure ("f.ml", 3, 4); Scanf.Scan_failure "s"; Fun.Finally_raised Exit ];
  Printexc.register_printer (function Mine n -> Some (string_of_int n) | _ -> None);
  Printexc.register_printer (function Mine 0 -> Some "zero" | _ -> raise Exit);
  List.iter (fun failure -> print_endline (Printexc.to_string failure)) [ Mine 0; Mine 1; End_of_file ];
  let once = lazy (print_endline "computed"; 1) in
  let mapped = Lazy.map_val succ once in
  Printf.printf "%b\n" (Lazy.is_val mapped);
  Printf.printf "%d\n" (Lazy.force mapped + Lazy.force once);
  let failing = lazy (print_endline "failing"; raise Exit) in
  for _ = 1 to 2 do try Lazy.force failing with Exit -> print_endline "raised" done;
  let rec knot = lazy (Lazy.force knot + 1) in
  (try ignore (Lazy.force knot) with Lazy.Undefined -> print_endline "undefined");
  let before = Unix.gettimeofday () in
  Unix.sleepf 0.002;
  let date = Unix.gmtime 1e9 in
  Printf.printf "%b %b %d-%d-%d %d\n" (Unix.gettimeofday () > before) (Sys.time () >= 0.) date.tm_year date.tm_mon date.tm_mday date.tm_yday;
  let lexbuf = Lexing.from_function (fun bytes count -> Bytes.fill bytes 0 count 'a'; count) in
  for _ = 1 to 5 do lexbuf.refill_buff lexbuf done;
  lexbuf.lex_curr_pos <- 2000;
  Lexing.new_line lexbuf;
  Printf.printf "%b %d\n" (Lexing.lexeme lexbuf = String.make 2000 'a') lexbuf.lex_curr_p.pos_lnum;
  at_exit (fun () -> print_string "last");
  at_exit (fun () -> print_endline "second"; exit 3);
  at_exit (fun () -> print_endline "first");
  Printexc.set_uncaught_exception_handler (fun _ _ -> print_endline "not reached")
