(* Str, with random patterns, some of them malformed, and with groups read after any call. *)
open Sequence

let rec pattern depth =
  let atom () =
    if depth > 0 && one_in 3 then "\\(" ^ pattern (depth - 1) ^ "\\)"
    else if one_in 40 then pick [| "\\("; "\\)"; "["; "\\"; "*"; "[^"; "[a-" |]
    else pick [| "a"; "a"; "b"; "B"; " "; "."; "^"; "$"; "\\b"; "\\1"; "\\2"; "[ab]"; "[^a]"; "[]a-]"; "[b-a]"; "\xe9"; "[\xc0-\xd7]"; "\n"; "\000" |]
  in
  let item _ = let atom = atom () in atom ^ pick [| ""; ""; ""; ""; "*"; "+"; "?"; "*?"; "?+" |] in
  let sequence = String.concat "" (List.init (between 0 3) item) in
  if one_in 5 then sequence ^ "\\|" ^ pattern depth else sequence

let () = run ~length:25 @@ fun () ->
  let source = pattern 2 and regexp = ref (Str.regexp "a") in
  let text = joined [| "a"; "a"; "b"; "A"; "B"; " "; "\n"; "\xe9"; "\xc9"; "\xf7"; "\000" |] ~most:7 in
  let compile = pick Str.[| regexp; regexp; regexp; regexp_case_fold; regexp_case_fold; regexp_string_case_fold |] in
  call (string source ^ " on " ^ string text) unit (fun () -> regexp := compile source);
  ignore (Str.string_match (Str.regexp "") text 0);
  let on name show f () = call name show (fun () -> f !regexp) in
  let place () = let place = between (-1) (String.length text + 1) in note (int place); place in
  let group () = let group = between (-1) 3 in note (int group); group in
  let template () = let template = joined [| "x"; "\\0"; "\\0"; "\\\\"; "\\n"; "\\3"; "\\" |] ~most:3 in note (string template); template in
  let replacement _ =
    sometimes_fail ();
    if one_in 4 then ignore (Str.string_match (Str.regexp "a*") text 0);
    int (Str.match_end ())
  in
  let piece = function Str.Text text -> string text | Delim text -> "Delim " ^ string text in
  Str.
    [| on "string_match" bool (fun r -> string_match r text (place ()));
       on "string_partial_match" bool (fun r -> string_partial_match r text (place ()));
       on "search_forward" int (fun r -> search_forward r text (place ()));
       on "search_backward" int (fun r -> search_backward r text (place ()));
       on "group_beginning" int (fun _ -> group_beginning (group ()));
       on "group_end" int (fun _ -> group_end (group ()));
       on "matched_group" string (fun _ -> matched_group (group ()) text);
       on "matched_string" string (fun _ -> matched_string text);
       on "replace_matched" string (fun _ -> replace_matched (template ()) text);
       on "global_replace" string (fun r -> global_replace r (template ()) text);
       on "replace_first" string (fun r -> replace_first r (template ()) text);
       on "global_substitute" string (fun r -> global_substitute r replacement text);
       on "substitute_first" string (fun r -> substitute_first r replacement text);
       on "bounded_split" (list string) (fun r -> bounded_split r text (group ()));
       on "bounded_split_delim" (list string) (fun r -> bounded_split_delim r text (group ()));
       on "bounded_full_split" (list piece) (fun r -> bounded_full_split r text (group ())) |]
