exception Stop of int

let number = Sys.opaque_identity

module Walk = struct
  let rec down n = if n = 0 then raise (Stop n) else 1 + down (n - 1)
  let in_tail n = down n
  let ( +! ) a b = a + in_tail b
end

let show name work =
  try ignore (work (number 2)) with _ -> Printf.printf "%s:\n%s" name (Printexc.get_backtrace ())

let passes_by n = try (let open Walk in 1 +! n) + 1 with Not_found -> 0
let again n = try Walk.down n with Stop _ as failure -> raise failure
let afresh n = try Walk.down n with Stop n -> raise (Stop (n + 1))

let restored n =
  try Walk.down n with failure ->
    let trace = Printexc.get_raw_backtrace () in
    (try raise Exit with Exit -> ());
    Printexc.raise_with_backtrace failure trace

let stack n =
  let[@local never] [@inline never] inner depth = (Printexc.get_callstack depth, n) in
  let trace, _ = inner 2 in
  let describe slot =
    let { Printexc.line_number; start_char; end_char; _ } = Option.get (Printexc.Slot.location slot) in
    Printf.printf "%s %d %d-%d\n" (Option.get (Printexc.Slot.name slot)) line_number start_char end_char
  in
  Array.iter describe (Option.get (Printexc.backtrace_slots trace))

let () =
  show "passes by" passes_by;
  show "again" again;
  show "afresh" afresh;
  show "untraced" (fun _ -> raise_notrace Exit);
  show "restored" restored;
  show "index" (fun n -> [| 1; 2 |].(n) + 1);
  show "assertion" (fun n -> assert (n = 0); n);
  show "match" (fun n -> 1 + (match n with
    | 0 -> 1));
  show "method" (object method run n = Walk.down (n - 2) + 1 end)#run;
  stack 1;
  flush stdout;
  at_exit (fun () -> try raise Exit with Exit -> ());
  print_int (again 0)
