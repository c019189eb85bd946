(* The options that OCAMLRUNPARAM gives the library, as in "b,p=1". *)

let text () : string =
  Option.value (List.find_map Sys.getenv_opt [ "OCAMLRUNPARAM"; "CAMLRUNPARAM" ]) ~default:""

let has_flag (letter : char) : bool =
  let is_on (option : string) : bool =
    option <> "" && option.[0] = letter && not (String.ends_with ~suffix:"=0" option)
  in
  List.exists is_on (String.split_on_char ',' (text ()))

let number (letter : char) : int option =
  let value_of (option : string) : int option =
    match String.split_on_char '=' option with
    | [ name; value ] when name = String.make 1 letter -> int_of_string_opt value
    | _ -> None
  in
  List.find_map value_of (List.rev (String.split_on_char ',' (text ())))
