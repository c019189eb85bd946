(* Prints a module that finds the token of each keyword that a grammar declares. *)

let is_keywords line = String.starts_with ~prefix:"%token (* keywords *)" line

let () =
  let lines = In_channel.with_open_text Sys.argv.(1) In_channel.input_lines in
  let words = List.concat_map (String.split_on_char ' ') (List.filter is_keywords lines) in
  let is_token word = word <> "" && String.for_all (fun it -> 'A' <= it && it <= 'Z') word in
  print_endline "let find word : Parser.token option =";
  print_endline "  match String.uppercase_ascii word with";
  List.iter (fun it -> Printf.printf "  | %S -> Some %s\n" it it) (List.filter is_token words);
  print_endline "  | _ -> None"
