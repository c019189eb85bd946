(* What Printexc gives whether or not there is a backtrace. *)
exception Pair of int * string

let () =
  Printexc.record_backtrace false;
  (try raise (Pair (1, "a")) with failure ->
     let trace = Printexc.get_raw_backtrace () in
     Printf.printf "%d %b %S\n" (Printexc.raw_backtrace_length trace) (Printexc.backtrace_slots trace = None) (Printexc.get_backtrace ());
     print_int (Array.length (Printexc.raw_backtrace_entries trace));
     (try ignore (Printexc.get_raw_backtrace_slot trace 0) with Invalid_argument text -> print_endline text);
     try Printexc.raise_with_backtrace failure trace with again ->
       print_endline (Printexc.string_of_extension_constructor (Obj.repr again)));
  Printexc.record_backtrace true;
  let id = Printexc.exn_slot_id in
  Printf.printf "%b %b %b\n" (Printexc.backtrace_status ()) (id (Pair (1, "")) = id (Pair (2, ""))) (id Exit = id Not_found)
