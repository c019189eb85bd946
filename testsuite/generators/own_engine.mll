{
(* A lexer may call the engine itself, so that it keeps no positions. *)
module Lexing = struct
  include Lexing

  external engine : lex_tables -> int -> lexbuf -> int = "caml_lex_engine"
  external new_engine : lex_tables -> int -> lexbuf -> int = "caml_new_lex_engine"
end
}

rule word = parse
  | ['a'-'z']+ as text { text }
  | ' ' { word lexbuf }

and pair = parse
  | ' '* (['0'-'9']+ as left) '=' (['0'-'9']+ as right) { right ^ "=" ^ left }

{
let () =
  let lexbuf = Lexing.from_string " hello 12=345" in
  print_endline (word lexbuf);
  print_endline (pair lexbuf);
  Printf.printf "%d %d\n" lexbuf.lex_curr_pos (Lexing.lexeme_end lexbuf)
}
