(* Corners of the library that the random sequences of calls do not reach. *)
let show name f =
  print_endline (name ^ ": " ^ try f () with failure -> String.escaped (Printexc.to_string failure))
let bool = string_of_bool
let read path = In_channel.with_open_bin path In_channel.input_all
let () =
  show "regexps" (fun () ->
    let make () = Str.regexp {|\(ab\)*c|} in
    bool (make () = make () && make () <> Str.regexp "c" && Hashtbl.hash (make ()) = Hashtbl.hash (make ())));
  show "formats" (fun () ->
    let is_empty (format : (unit, out_channel, unit) format) = format = "" in
    bool (is_empty "" && not (is_empty "text")));
  show "tag with a printer" (fun () ->
    Format.asprintf "%t@{<%a-%d>x@}" (fun out -> Format.pp_set_tags out true) Format.pp_print_string "name" 3);
  show "box description" (fun () -> Format.asprintf "@[<hov +2>x@]");
  show "pieces" (fun () ->
    let buffer = Format.make_symbolic_output_buffer () in
    Format.fprintf (Format.formatter_of_symbolic_output_buffer buffer) "a%db%s%%@x%!" 1 "";
    Format.get_symbolic_output_buffer buffer
    |> List.map (function Format.Output_string text -> text | _ -> "!") |> String.concat "|");
  show "misused scanf" (fun () -> Scanf.sscanf "1" "%-3d" string_of_int);
  show "finally" (fun () ->
    let wrapped = Fun.Finally_raised Exit in
    Printexc.to_string_default wrapped ^ " " ^ Option.get (Printexc.use_printers wrapped));
  show "rename" (fun () -> Sys.rename "a" "b\000c"; "done");
  show "command" (fun () -> string_of_int (Sys.command "true\000"));
  show "long name" (fun () ->
    try read (String.make 10_000 'n') with Sys_error message -> string_of_int (String.length message));
  show "newest channel first" (fun () ->
    let path = Filename.temp_file "order" "" in
    let append text = let out = open_out_gen [ Open_append ] 0 path in output_string out text; out in
    let early = append "" in
    let older = append "older " in
    close_out early;
    let newer = append "newer " in
    flush_all ();
    List.iter close_out [ older; newer ];
    Fun.protect ~finally:(fun () -> Sys.remove path) (fun () -> read path));
  show "full disk" (fun () -> Out_channel.with_open_text "/dev/full" (fun out -> output_string out "x"; "closed"));
  show "file with no length" (fun () -> bool (String.length (read "/proc/self/status") > 100));
  show "growing table" (fun () ->
    let table = Hashtbl.create 1 and visits = ref 0 in
    for key = 1 to 30 do Hashtbl.add table key key done;
    Hashtbl.fold (fun key _ () -> if key < 100 then (incr visits; Hashtbl.add table (100 + key) 0)) table ();
    string_of_int !visits);
  at_exit (fun () -> print_endline "second"; exit 0);
  at_exit (fun () -> print_endline "first"; raise Exit);
  try exit 1 with Exit -> print_endline "exit raised"
