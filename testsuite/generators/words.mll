{
let show name lexbuf =
  let start = Lexing.lexeme_start_p lexbuf and stop = Lexing.lexeme_end_p lexbuf in
  Printf.printf "%s %S %d:%d-%d\n" name (Lexing.lexeme lexbuf) start.pos_lnum start.pos_cnum stop.pos_cnum
}
let digit = ['0'-'9']
rule plain = parse
  | ' '+ { plain lexbuf }
  | '\n' { Lexing.new_line lexbuf; plain lexbuf }
  | "if" { show "keyword" lexbuf; true }
  | ['a'-'z' '\128'-'\255']+ { show "word" lexbuf; true }
  | digit+ ('.' digit+ ('e' digit+)?)? { show "number" lexbuf; true }
  | '.' | "..." { show "dots" lexbuf; true }
  | 'X'+ { Printf.printf "long %d\n" (String.length (Lexing.lexeme lexbuf)); true }
  | '<' { quoted lexbuf; true }
  | '@' { bound lexbuf; true }
  | eof { show "end" lexbuf; false }
and quoted = shortest
  | _* '>' { show "quoted" lexbuf }
and bound = parse
  | (['a'-'z']+ as key) ' '* '=' ('-' as sign)? (digit+ as number) (':' (['a'-'z']* as suffix))? ';'
    { Printf.printf "%d letters = %c%s %s\n" (String.length key) (Option.value sign ~default:'+') number
        (Option.value suffix ~default:"none") }
  | (['a'-'z']+ as left) (digit* as right) { Printf.printf "bare %s %S\n" left right }
  | '#'+ (digit* as last) eof { Printf.printf "last %S\n" last }
{
let rec drain lexbuf =
  match plain lexbuf with
  | true -> drain lexbuf
  | false -> ()
  | exception Failure message -> Printf.printf "%s at %d\n" message (lexbuf.lex_abs_pos + lexbuf.lex_curr_pos)

let in_pieces size text =
  let at = ref 0 in
  Lexing.from_function (fun buffer room ->
      let count = min (min size room) (String.length text - !at) in
      Bytes.blit_string text !at buffer 0 count;
      at := !at + count;
      count)

let () =
  let texts =
    [ "if iffy 1.5e3 1.5e\n2. .. ... caf\195\169 <a>b <>"; "@k =-12:px; @key=7; @key=7:; @ab12 @cd  @##45"; "a ? b"; "<open"; "";
      String.make 3000 'X' ^ " a @" ^ String.make 2500 'k' ^ "=1:z; b" ]
  in
  List.iter (fun text -> List.iter drain [ Lexing.from_string text; in_pieces 1 text; in_pieces 700 text ]) texts;
  drain (Lexing.from_string ~with_positions:false "no\npositions");
  (* A copy of the dummy position is a position like any other. *)
  let lexbuf = Lexing.from_string "a b" in
  Lexing.set_position lexbuf Lexing.dummy_pos;
  drain lexbuf;
  (* Input may go on after its end, as a terminal's does. *)
  let lines = Queue.of_seq (List.to_seq [ "ab"; ""; "cd"; "" ]) in
  let lexbuf =
    Lexing.from_function (fun buffer _ ->
        let line = Queue.pop lines in
        Bytes.blit_string line 0 buffer 0 (String.length line);
        String.length line)
  in
  drain lexbuf;
  drain lexbuf
}
