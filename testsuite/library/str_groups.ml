(* Str's literal patterns, groups and substitutions. *)
open Str

let () =
  Random.init 7;
  let pair = regexp_case_fold "\\([^a-b.]+\\)\\(\\.\\|A\\)?" in
  for _ = 1 to 12 do
    let text = String.init 10 (fun _ -> "aAbB.cC*".[Random.int 8]) in
    let place pattern = try search_forward pattern text 0 with Not_found -> -1 in
    Printf.printf "%s %d %d " text (place (regexp_string ".*")) (place (regexp_string_case_fold "AB"));
    if place pair >= 0 then (
      Printf.printf "%d %d " (match_beginning ()) (group_end 1);
      (try print_int (group_beginning 2) with Not_found -> print_char '-');
      print_string (replace_matched " <\\1|\\0> " text));
    let count whole = string_of_int (String.length (matched_group 1 whole)) in
    [ global_substitute pair count text; substitute_first pair count text; string_before text 2;
      string_after text 8; first_chars text 1; last_chars text 3 ]
    |> String.concat " " |> print_endline
  done
