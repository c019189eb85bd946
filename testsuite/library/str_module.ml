(* Seeded regular expressions against seeded text, through matching, replacing and splitting. *)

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

let pick choices = choices.(Random.int (Array.length choices))

let rec pattern depth =
  let item _ =
    let atom =
      if depth > 0 && Random.int 4 = 0 then "\\(" ^ pattern (depth - 1) ^ "\\)"
      else pick [| "a"; "a"; "b"; "B"; " "; "."; "[ab]"; "[^a]"; "[]a-c-]"; "\\." |]
    in
    if Random.int 10 = 0 then pick [| "^"; "$"; "\\b" |] else atom ^ pick [| ""; ""; ""; "*"; "+"; "?" |]
  in
  let sequence = String.concat "" (List.init (Random.int 4) item) in
  if Random.int 4 = 0 then sequence ^ "\\|" ^ pattern depth else sequence

let guard f = try f () with Not_found -> "not found" | Failure text | Invalid_argument text -> text
let parts list = "[" ^ String.concat ";" list ^ "]" ^ string_of_int (List.length list)

let exercise source regexp text =
  let found search = guard (fun () ->
    let start = search regexp text (String.length text / 2) in
    let group n = guard (fun () -> Str.matched_group n text) in
    Printf.sprintf "%d-%d/%s/%s" start (Str.match_end ()) (group 1) (group 2))
  in
  let tagged = List.map (function Str.Text text -> "T" ^ text | Str.Delim text -> "D" ^ text) in
  note (String.escaped (String.concat "  "
    [ source; text; found Str.search_forward; found Str.search_backward;
      string_of_bool (Str.string_match regexp text 0); string_of_bool (Str.string_partial_match regexp text 0);
      Str.global_replace regexp "<\\0>" text; guard (fun () -> Str.replace_first regexp "\\1\\\\\\x" text);
      parts (Str.split regexp text); parts (Str.bounded_split regexp text 2); parts (Str.split_delim regexp text);
      parts (Str.bounded_split_delim regexp text 3); parts (tagged (Str.full_split regexp text));
      parts (tagged (Str.bounded_full_split regexp text 2)) ]))

let () =
  List.iter (fun source -> note (guard (fun () -> ignore (Str.regexp source); "fine"))) [ "[a"; "\\(a"; "a\\)"; "*a"; "a\\" ];
  List.iter (fun source -> exercise source (Str.regexp source) "abab aa.b") [ "\\(a.\\)\\1"; "\\(a\\)\\1"; Str.quote "a.b" ];
  note (guard (fun () -> string_of_bool (Str.string_match (Str.regexp "") "" 1)));
  section "corners";
  Random.init 4;
  for _ = 1 to 500 do
    let source = pattern 2 in
    let regexp = if Random.int 5 = 0 then Str.regexp_case_fold source else Str.regexp source in
    exercise source regexp (String.init (Random.int 9) (fun _ -> "aaabbB .\n".[Random.int 9]))
  done;
  section "seeded"
