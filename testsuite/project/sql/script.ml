let parse text : Ast.statement list =
  let lexbuf = Lexing.from_string text in
  try Parser.script Lexer.token lexbuf
  with Parser.Error ->
    let found = match Lexing.lexeme lexbuf with "" -> "the end" | word -> "`" ^ word ^ "`" in
    refuse "line %d: %s was not expected" (Lexing.lexeme_start_p lexbuf).pos_lnum found
