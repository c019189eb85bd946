{
open Parser

let refuse_here lexbuf what =
  refuse "line %d: %s" (Lexing.lexeme_start_p lexbuf).pos_lnum what
}

let digits = ['0'-'9']+
let exponent = ['e' 'E'] ['+' '-']? digits
let letter = ['a'-'z' 'A'-'Z' '_' '\128'-'\255']

rule token = parse
  | [' ' '\t' '\r']+ | "--" [^ '\n']* { token lexbuf }
  | '\n' { Lexing.new_line lexbuf; token lexbuf }
  | digits as text {
      match int_of_string_opt text with
      | Some number -> INT number
      | None -> FLOAT (float_of_string text) }
  | (digits '.' digits? exponent? | digits exponent) as text { FLOAT (float_of_string text) }
  | letter (letter | digits)* as word { Option.value (Keywords.find word) ~default:(NAME word) }
  | '"' ([^ '"' '\n']+ as word) '"' { NAME word }
  | '\'' { STRING (text (Buffer.create 16) lexbuf) }
  | '(' { OPEN }
  | ')' { CLOSE }
  | ',' { COMMA }
  | '.' { DOT }
  | ';' { SEMICOLON }
  | '*' { STAR }
  | '/' { SLASH }
  | '%' { PERCENT }
  | '+' { PLUS }
  | '-' { MINUS }
  | "||" { BARS }
  | '=' { EQUALS }
  | "<>" | "!=" { COMPARISON `Unequal }
  | '<' { COMPARISON `Less }
  | "<=" { COMPARISON `At_most }
  | '>' { COMPARISON `Greater }
  | ">=" { COMPARISON `At_least }
  | eof { EOF }
  | _ as stray { refuse_here lexbuf (Printf.sprintf "%C has no meaning" stray) }

and text buffer = parse
  | "''" { Buffer.add_char buffer '\''; text buffer lexbuf }
  | '\'' { Buffer.contents buffer }
  | '\n' { Lexing.new_line lexbuf; Buffer.add_char buffer '\n'; text buffer lexbuf }
  | [^ '\'' '\n']+ as part { Buffer.add_string buffer part; text buffer lexbuf }
  | eof { refuse_here lexbuf "a string is never closed" }
