(* Seeded documents with every kind of box, break, tab and tag, at several margins. *)

(* Each section prints its first lines, and a digest of all of them. *)
let lines = Buffer.create 4096
let count = ref 0

let note line =
  if !count < 12 then print_endline line;
  incr count;
  Buffer.add_string lines line;
  Buffer.add_char lines (Char.chr 10)

let section name =
  print_endline (name ^ ": " ^ Digest.to_hex (Digest.string (Buffer.contents lines)));
  Buffer.clear lines;
  count := 0

open Format

let rec document ppf depth =
  for _ = 0 to Random.int 7 do
    let small = Random.int 4 in
    match Random.int (if depth = 0 then 15 else 22) with
    | 0 | 1 | 2 | 3 | 4 -> pp_print_string ppf (String.make (Random.int 9) (Char.chr (97 + depth)))
    | 5 | 6 | 7 -> pp_print_space ppf ()
    | 8 -> pp_print_cut ppf ()
    | 9 -> pp_print_break ppf small (Random.int 5 - 2)
    | 10 -> pp_print_custom_break ppf ~fits:(";", small, "") ~breaks:(",", 1, "| ")
    | 11 -> if small = 0 then pp_force_newline ppf () else pp_print_as ppf small "*"
    | 12 -> if small = 0 then (pp_print_if_newline ppf (); pp_print_string ppf "?") else pp_set_tab ppf ()
    | 13 -> pp_print_tbreak ppf small 1
    | 14 -> pp_print_text ppf "two words"
    | 15 -> pp_open_tbox ppf (); document ppf (depth - 1); pp_close_tbox ppf ()
    | 16 -> pp_open_stag ppf (String_tag "t"); document ppf (depth - 1); pp_close_stag ppf ()
    | kind ->
        [| pp_open_box; pp_open_vbox; pp_open_hvbox; pp_open_hovbox; (fun ppf _ -> pp_open_hbox ppf ()) |].(kind - 17) ppf small;
        document ppf (depth - 1);
        if Random.int 20 > 0 then pp_close_box ppf ()
  done

let () =
  Random.init 3;
  for _ = 1 to 400 do
    let buffer = Buffer.create 16 in
    let ppf = formatter_of_buffer buffer in
    if Random.bool () then pp_set_margin ppf (5 + Random.int 40);
    if Random.bool () then pp_set_max_indent ppf (Random.int 30);
    if Random.int 5 = 0 then pp_set_max_boxes ppf 3;
    pp_set_mark_tags ppf (Random.bool ());
    for _ = 1 to 2 do document ppf 4; pp_print_flush ppf () done;
    note (String.escaped (Buffer.contents buffer))
  done;
  section "documents"
