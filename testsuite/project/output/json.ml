let quote text =
  let buffer = Buffer.create (String.length text + 2) in
  let add = function
    | ('"' | '\\') as special -> Printf.bprintf buffer "\\%c" special
    | '\n' -> Buffer.add_string buffer "\\n"
    | '\000' .. '\031' as control -> Printf.bprintf buffer "\\u%04x" (Char.code control)
    | plain -> Buffer.add_char buffer plain
  in
  String.iter add text;
  Printf.sprintf "\"%s\"" (Buffer.contents buffer)

let value : Value.t -> string = function
  | Null -> "null"
  | Real number when not (Float.is_finite number) -> "null"
  | (Bool _ | Int _ | Real _) as plain -> Value.to_string plain
  | (Text _ | Date _) as text -> quote (Value.to_string text)

include Formats.Register (struct
  let name = "json"

  let print ~width:_ out names rows =
    let record row =
      let field column name = Printf.sprintf "%s: %s" (quote name) (value row.(column)) in
      "\n  {" ^ String.concat ", " (List.mapi field names) ^ "}"
    in
    Printf.fprintf out "[%s\n]\n" (String.concat "," (List.map record rows))
end)
