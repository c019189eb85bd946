(** Comma-separated values, as in RFC 4180. *)

let parse = Reader.parse

let quote field =
  let is_special = function ',' | '"' | '\n' | '\r' -> true | _ -> false in
  if String.exists is_special field then
    "\"" ^ String.concat "\"\"" (String.split_on_char '"' field) ^ "\""
  else field

let line fields = String.concat "," (List.map quote fields)
