(* Format, with boxes that do not balance, settings that change midway, and devices that fail. *)
open Sequence
open Format

let () = run ~length:120 @@ fun () ->
  let is_faulty = one_in 4 in
  let emit text = if is_faulty && one_in 4 then sometimes_fail (); note (string text) in
  let out = make_formatter (fun text start length -> emit (String.sub text start length)) (fun () -> emit "flush") in
  pp_set_margin out (between 8 40);
  let on name f () = call name unit (fun () -> f out) in
  let number least most = let n = between least most in note (int n); n in
  let two f = let first = number (-1) 6 in f first (number (-3) 6) in
  let word () = joined [| "a"; "bc"; "defgh"; "\xc3\xa9" |] ~most:4 in
  let prose () = joined [| "a"; "word"; " "; " "; "\n" |] ~most:8 in
  let rarely f out = if one_in 5 then f out in
  let print format = on (string (string_of_format format)) (fun out -> fprintf out format (word ())) in
  let text = on "string" (fun out -> pp_print_string out (word ())) in
  let break = on "break" (fun out -> two (pp_print_break out)) in
  let close = on "close_box" (fun out -> pp_close_box out ()) in
  let failing out x = sometimes_fail (); pp_print_int out x in
  [| text; text; text; text; text; break; break; break; close; close; close; close;
     on "hbox" (fun out -> pp_open_hbox out ());
     on "vbox" (fun out -> pp_open_vbox out (number (-1) 4));
     on "hvbox" (fun out -> pp_open_hvbox out (number 0 4));
     on "hovbox" (fun out -> pp_open_hovbox out (number 0 4));
     on "box" (fun out -> pp_open_box out (number 0 4));
     on "as" (fun out -> pp_print_as out (number (-1) 30) (word ()));
     on "substring" (fun out -> let pos = number 0 3 in pp_print_substring ~pos ~len:(number 0 3) out "abcdef");
     on "space" (fun out -> pp_print_space out ());
     on "cut" (fun out -> pp_print_cut out ());
     on "custom_break" (fun out -> pp_print_custom_break out ~fits:("<", 1, ">") ~breaks:(pick [| ""; ",," |], 2, pick [| ""; "|" |]));
     on "force_newline" (rarely (fun out -> pp_force_newline out ()));
     on "if_newline" (fun out -> pp_print_if_newline out ());
     on "flush" (rarely (fun out -> pp_print_flush out ()));
     on "newline" (rarely (fun out -> pp_print_newline out ()));
     on "tbox" (fun out -> pp_open_tbox out ());
     on "close_tbox" (fun out -> pp_close_tbox out ());
     on "set_tab" (fun out -> pp_set_tab out ());
     on "tbreak" (fun out -> two (pp_print_tbreak out));
     on "open_stag" (fun out -> pp_open_stag out (String_tag (word ())));
     on "close_stag" (fun out -> pp_close_stag out ());
     on "mark_tags" (fun out -> pp_set_mark_tags out (Random.bool ()));
     on "print_tags" (fun out -> pp_set_print_tags out (Random.bool ()));
     on "stag_functions" (rarely (fun out ->
       let functions = pp_get_formatter_stag_functions out () in
       pp_set_formatter_stag_functions out
         { functions with print_open_stag = (fun _ -> pp_print_string out "(("); print_close_stag = (fun _ -> note "closed") }));
     on "out_functions" (rarely (fun out ->
       let functions = pp_get_formatter_out_functions out () in
       pp_set_formatter_out_functions out
         { functions with out_indent = (fun n -> emit ("indent " ^ int n)); out_spaces = (fun n -> emit ("spaces " ^ int n)) }));
     on "margin" (rarely (fun out -> pp_set_margin out (if one_in 9 then max_int else number (-1) 50)));
     on "max_indent" (rarely (fun out -> pp_set_max_indent out (number (-1) 50)));
     on "geometry" (rarely (fun out -> let margin = number 0 30 in pp_set_geometry out ~margin ~max_indent:(number 0 30)));
     on "max_boxes" (rarely (fun out -> pp_set_max_boxes out (number 0 9)));
     on "ellipsis" (rarely (fun out -> pp_set_ellipsis_text out (word ())));
     on "settings" (fun out ->
       note (list int [ pp_get_margin out (); pp_get_max_indent out (); pp_get_max_boxes out () ]);
       note (bool (pp_over_max_boxes out ())));
     on "text" (fun out -> pp_print_text out (prose ()));
     on "list" (fun out -> pp_print_list ~pp_sep:pp_print_space failing out [ 1; 22; 333 ]);
     on "nested" (fun out -> fprintf out "@[<2>f@ %a@ %t@]" failing 5 (dprintf "@[<v>%d@,%s@]" 7 (word ())));
     on "asprintf" (fun out -> pp_print_string out (asprintf "@[<hov 1>%a@ %a" failing 1 pp_print_text (prose ())));
     on "numbers" (fun out -> fprintf out "%d,%5.2f@ %c%B %S" (number 0 999) 1.5 'c' true (word ()));
     print "@[%s"; print "@[<hv 2>(%s@;<1 -2>)@]"; print "@[<%s>x"; print "%s@]"; print "@<1>%s@,"; print "@<9>x%s";
     print "@{<t>%s@}"; print "@{<a%sb>"; print "%s@\n"; print "%-6s@;|"; print "@@%s%%"; print "%s@?"; print "%s%!" |]
