(* Format's geometry, tabulation, tags and devices. *)
open Format

let words formatter count =
  for index = 1 to count do fprintf formatter "w%d@ " (Random.int (index * 40)) done

let rec nest formatter depth =
  if depth > 0 then fprintf formatter "@[<hov 1>(%d@ %a)@]" depth nest (depth - 1)

let () =
  Random.init 5;
  List.iter
    (fun (max_indent, margin) ->
      safe_set_geometry ~max_indent ~margin;
      let geometry = get_geometry () in
      printf "%d %d %b@." geometry.max_indent geometry.margin (check_geometry geometry);
      printf "@[<hov 2>%a@]@.%a@." words 14 nest 9)
    [ (10, 24); (30, 20); (1, 9); (28, 40) ];
  (try set_geometry ~max_indent:9 ~margin:9 with Invalid_argument text -> print_endline text);
  update_geometry (fun geometry -> { geometry with margin = geometry.margin - 4 });
  set_max_indent 12;
  set_max_boxes 4;
  set_ellipsis_text "<..>";
  printf "%a %d %b %s@." nest 7 (get_max_boxes ()) (over_max_boxes ()) (get_ellipsis_text ());
  set_max_boxes 100

let () =
  open_tbox ();
  List.iter (fun title -> set_tab (); print_string title) [ "name    "; "size  "; "kind" ];
  for _ = 1 to 5 do print_tab (); print_int (Random.int 999) done;
  print_tbreak 1 2;
  print_char '.';
  close_tbox ();
  print_newline ();
  List.iter
    (fun open_one ->
      open_one 2;
      print_as 20 "wide";
      print_break 2 1;
      print_substring ~pos:1 ~len:3 "abcde";
      print_space ();
      print_substring_as ~pos:0 ~len:2 12 "xyz";
      print_cut ();
      print_bytes (Bytes.of_string "bytes");
      force_newline ();
      close_box ();
      print_flush ())
    [ open_box; open_vbox; open_hvbox; open_hovbox; (fun _ -> open_hbox ()) ];
  let either = pp_print_either ~left:pp_print_int ~right:pp_print_nothing in
  printf "@[%a@]@." (pp_print_iter ~pp_sep:pp_print_space List.iter either) [ Left 1; Right (); Left 2 ];
  kdprintf (fun print -> printf "%t%t@." print print) "%d-" 4;
  ikfprintf (fun formatter -> fprintf formatter "skipped@.") std_formatter "%d%a" 1 nest 2

let () =
  let name = function String_tag text -> text | _ -> "other" in
  set_formatter_stag_functions
    { (get_formatter_stag_functions ()) with
      mark_close_stag = (fun tag -> "/" ^ name tag);
      print_open_stag = (fun tag -> print_string (name tag ^ ":")) };
  List.iter
    (fun (marks, prints) ->
      set_mark_tags marks;
      set_print_tags prints;
      open_stag (String_tag "a");
      printf "@{<b>%b %b@}" (get_mark_tags ()) (get_print_tags ());
      close_stag ();
      print_newline ())
    [ (true, true); (true, false); (false, true); (false, false) ]

let () =
  let symbolic = make_symbolic_output_buffer () in
  fprintf (formatter_of_symbolic_output_buffer symbolic) "@[<v 2>a@ @[b@ c@]@]@.";
  flush_symbolic_output_buffer symbolic
  |> List.iter (function
       | Output_flush -> Stdlib.print_endline "flush"
       | Output_newline -> Stdlib.print_string "newline "
       | Output_string text -> Printf.printf "%S " text
       | Output_spaces count -> Printf.printf "spaces %d " count
       | Output_indent count -> Printf.printf "indent %d " count);
  let shout text start length = Stdlib.print_string (String.uppercase_ascii (String.sub text start length)) in
  fprintf (make_formatter shout (fun () -> Stdlib.print_string "!")) "@[<v 1>a@ b@]@.";
  let plain = get_formatter_out_functions () in
  let dotted = { plain with out_indent = (fun count -> shout "........" 0 count) } in
  fprintf (formatter_of_out_functions dotted) "@[<v 3>a@ b@]@.";
  set_formatter_output_functions shout ignore;
  printf "loud@.";
  set_formatter_out_channel stdout;
  fprintf (formatter_of_out_channel stdout) "direct@.";
  printf "left open @[<v>at@ exit"
