(* The options that OCAMLRUNPARAM gives the library, as in "b,p=1". *)

let text () : string =
  Option.value (List.find_map Sys.getenv_opt [ "OCAMLRUNPARAM"; "CAMLRUNPARAM" ]) ~default:""

let has_flag (letter : char) : bool =
  let is_on (option : string) : bool =
    option <> "" && option.[0] = letter && not (String.ends_with ~suffix:"=0" option)
  in
  List.exists is_on (String.split_on_char ',' (text ()))
