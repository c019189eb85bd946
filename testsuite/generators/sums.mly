%{
type tree = Number of float | Sum of tree * tree | Named of string * int * tree
let rec show = function
  | Number x -> string_of_float x
  | Sum (a, b) -> "(" ^ show a ^ " + " ^ show b ^ ")"
  | Named (name, count, tree) -> Printf.sprintf "%s/%d:%s" name count (show tree)
let parse_error message = print_endline message
let extent what = Printf.printf "%s %d-%d\n" what (Parsing.symbol_start ()) (Parsing.symbol_end ())
let nested = ref (fun _ -> 0.)
%}
%token <float> NUMBER
%token <string> QUOTED
%token <string * int> NAME
%token PLUS OPEN CLOSE SEMI BANG STOP EOF
%left PLUS
%start script depth
%type <string list> script
%type <int> depth
%%
script: lines EOF { List.rev $1 };
lines:
  | { extent "nothing"; [] }
  | lines mark sum SEMI { Printf.printf "sum %d-%d\n" (Parsing.rhs_start 3) (Parsing.rhs_end 3); show $3 :: $1 }
  | lines error SEMI { extent "skipped"; Printf.printf "from %d\n" (Parsing.rhs_start 2); "?" :: $1 };
mark: { extent "mark" } | BANG { extent "bang" };
sum:
  | NUMBER { if $1 = 0. then raise Parsing.Parse_error; Number $1 }
  | QUOTED { let inner = !nested $1 in extent "quoted"; Number inner }
  | sum PLUS sum { Sum ($1, $3) }
  | NAME mark OPEN sum CLOSE { extent "call"; Named (fst $1, snd $1, $4) }
  | OPEN error CLOSE { extent "bracket"; Number nan }
  | STOP { raise Exit };
depth: OPEN depth CLOSE { $2 + 1 } | NUMBER { int_of_float $1 };
%%
(* Each character is a token. *)
let parse start text =
  let lexbuf = Lexing.from_string "" and at = ref 0 in
  let lexer (lexbuf : Lexing.lexbuf) =
    lexbuf.lex_start_p <- { lexbuf.lex_curr_p with pos_cnum = 10 * !at };
    lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_cnum = (10 * !at) + 5 };
    incr at;
    if !at > String.length text then EOF
    else match text.[!at - 1] with
      | '0' .. '9' as digit -> NUMBER (float (Char.code digit - 48))
      | '+' -> PLUS | '(' -> OPEN | ')' -> CLOSE | ';' -> SEMI | '!' -> BANG | '.' -> STOP
      | 'Q' -> QUOTED "((3))"
      | 'B' -> QUOTED "((3;"
      | '?' -> failwith "bad character"
      | letter -> NAME (String.make 1 letter, !at)
  in
  start lexer lexbuf

let attempt text =
  Printf.printf "== %s\n" text;
  match parse script text with
  | lines -> print_endline (String.concat " | " lines)
  | exception failure ->
    Printf.printf "%s, at the end: %b, at a number: %b\n" (Printexc.to_string failure)
      (Parsing.is_current_lookahead EOF) (Parsing.is_current_lookahead (NUMBER 0.))

let () =
  nested := (fun text -> float (parse depth text));
  List.iter attempt
    [ ""; "1+2+3;!f(4);"; "1++2;3;"; "1 2;;;4;"; "(+1)+2;"; "1+0;2;"; "1+"; "1+Q+2;"; "1+B+2;5;"; "1+.;"; "1;?"; "));1;+;2+3;+;" ];
  Parsing.clear_parser ();
  Printf.printf "%d\n" (parse depth (String.make 500 '(' ^ "1" ^ String.make 500 ')'));
  (try ignore (parse depth "(12") with Parsing.Parse_error -> Printf.printf "%b\n" (Parsing.is_current_lookahead (NUMBER 1.)));
  let before = Parsing.set_trace true in
  attempt "1+Q;f(;2 3";
  Printf.printf "%b %b\n" before (Parsing.set_trace false)
