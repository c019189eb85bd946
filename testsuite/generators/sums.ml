type token =
  | NUMBER of (
        float
)
  | QUOTED of (
        string
)
  | NAME of (
        string * int
)
  | PLUS
  | OPEN
  | CLOSE
  | SEMI
  | BANG
  | STOP
  | EOF

open Parsing
let _ = parse_error;;
type tree = Number of float | Sum of tree * tree | Named of string * int * tree
let rec show = function
  | Number x -> string_of_float x
  | Sum (a, b) -> "(" ^ show a ^ " + " ^ show b ^ ")"
  | Named (name, count, tree) -> Printf.sprintf "%s/%d:%s" name count (show tree)
let parse_error message = print_endline message
let extent what = Printf.printf "%s %d-%d\n" what (Parsing.symbol_start ()) (Parsing.symbol_end ())
let nested = ref (fun _ -> 0.)
let yytransl_const = [|
  260 (* PLUS *);
  261 (* OPEN *);
  262 (* CLOSE *);
  263 (* SEMI *);
  264 (* BANG *);
  265 (* STOP *);
    0 (* EOF *);
    0|]

let yytransl_block = [|
  257 (* NUMBER *);
  258 (* QUOTED *);
  259 (* NAME *);
    0|]

let yylhs = "\255\255\
\001\000\003\000\003\000\003\000\004\000\004\000\005\000\005\000\
\005\000\005\000\005\000\005\000\002\000\002\000\000\000\000\000"

let yylen = "\002\000\
\002\000\000\000\004\000\003\000\000\000\001\000\001\000\001\000\
\003\000\005\000\003\000\001\000\003\000\001\000\002\000\002\000"

let yydefred = "\000\000\
\002\000\000\000\000\000\015\000\000\000\014\000\000\000\016\000\
\000\000\006\000\001\000\000\000\000\000\004\000\007\000\008\000\
\000\000\000\000\012\000\000\000\013\000\000\000\000\000\000\000\
\003\000\000\000\011\000\009\000\000\000\010\000"

let yydgoto = "\003\000\
\004\000\008\000\005\000\012\000\020\000"

let yysindex = "\021\000\
\000\000\011\255\000\000\000\000\001\000\000\000\011\255\000\000\
\249\254\000\000\000\000\001\255\255\254\000\000\000\000\000\000\
\005\255\024\255\000\000\010\255\000\000\020\255\021\255\001\255\
\000\000\001\255\000\000\000\000\014\255\000\000"

let yyrindex = "\000\000\
\000\000\000\000\000\000\000\000\006\255\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\023\255\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000"

let yygindex = "\000\000\
\000\000\019\000\000\000\012\000\251\255"

let yytablesize = 265
let yytable = "\014\000\
\011\000\015\000\016\000\017\000\021\000\018\000\005\000\005\000\
\005\000\019\000\005\000\006\000\010\000\024\000\005\000\007\000\
\025\000\024\000\028\000\030\000\029\000\001\000\002\000\023\000\
\026\000\013\000\027\000\005\000\022\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\009\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\
\010\000"

let yycheck = "\007\001\
\000\000\001\001\002\001\003\001\006\001\005\001\001\001\002\001\
\003\001\009\001\005\001\001\001\008\001\004\001\009\001\005\001\
\007\001\004\001\024\000\006\001\026\000\001\000\002\000\000\001\
\005\001\007\000\006\001\005\001\017\000\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\000\001\255\255\255\255\255\255\255\255\255\255\255\255\255\255\
\008\001"

let yynames_const = "\
  PLUS\000\
  OPEN\000\
  CLOSE\000\
  SEMI\000\
  BANG\000\
  STOP\000\
  EOF\000\
  "

let yynames_block = "\
  NUMBER\000\
  QUOTED\000\
  NAME\000\
  "

let yyact = [|
  (fun _ -> failwith "parser")
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 1 : 'lines) in
    Obj.repr(
                  ( List.rev _1 )
               : string list))
; (fun __caml_parser_env ->
    Obj.repr(
    ( extent "nothing"; [] )
               : 'lines))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 3 : 'lines) in
    let _2 = (Parsing.peek_val __caml_parser_env 2 : 'mark) in
    let _3 = (Parsing.peek_val __caml_parser_env 1 : 'sum) in
    Obj.repr(
                        ( Printf.printf "sum %d-%d\n" (Parsing.rhs_start 3) (Parsing.rhs_end 3); show _3 :: _1 )
               : 'lines))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'lines) in
    Obj.repr(
                     ( extent "skipped"; Printf.printf "from %d\n" (Parsing.rhs_start 2); "?" :: _1 )
               : 'lines))
; (fun __caml_parser_env ->
    Obj.repr(
      ( extent "mark" )
               : 'mark))
; (fun __caml_parser_env ->
    Obj.repr(
                               ( extent "bang" )
               : 'mark))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 0 : float) in
    Obj.repr(
           ( if _1 = 0. then raise Parsing.Parse_error; Number _1 )
               : 'sum))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 0 : string) in
    Obj.repr(
           ( let inner = !nested _1 in extent "quoted"; Number inner )
               : 'sum))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 2 : 'sum) in
    let _3 = (Parsing.peek_val __caml_parser_env 0 : 'sum) in
    Obj.repr(
                 ( Sum (_1, _3) )
               : 'sum))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 4 : string * int) in
    let _2 = (Parsing.peek_val __caml_parser_env 3 : 'mark) in
    let _4 = (Parsing.peek_val __caml_parser_env 1 : 'sum) in
    Obj.repr(
                             ( extent "call"; Named (fst _1, snd _1, _4) )
               : 'sum))
; (fun __caml_parser_env ->
    Obj.repr(
                     ( extent "bracket"; Number nan )
               : 'sum))
; (fun __caml_parser_env ->
    Obj.repr(
         ( raise Exit )
               : 'sum))
; (fun __caml_parser_env ->
    let _2 = (Parsing.peek_val __caml_parser_env 1 : int) in
    Obj.repr(
                        ( _2 + 1 )
               : int))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 0 : float) in
    Obj.repr(
                                            ( int_of_float _1 )
               : int))
(* Entry script *)
; (fun __caml_parser_env -> raise (Parsing.YYexit (Parsing.peek_val __caml_parser_env 0)))
(* Entry depth *)
; (fun __caml_parser_env -> raise (Parsing.YYexit (Parsing.peek_val __caml_parser_env 0)))
|]
let yytables =
  { Parsing.actions=yyact;
    Parsing.transl_const=yytransl_const;
    Parsing.transl_block=yytransl_block;
    Parsing.lhs=yylhs;
    Parsing.len=yylen;
    Parsing.defred=yydefred;
    Parsing.dgoto=yydgoto;
    Parsing.sindex=yysindex;
    Parsing.rindex=yyrindex;
    Parsing.gindex=yygindex;
    Parsing.tablesize=yytablesize;
    Parsing.table=yytable;
    Parsing.check=yycheck;
    Parsing.error_function=parse_error;
    Parsing.names_const=yynames_const;
    Parsing.names_block=yynames_block }
let script (lexfun : Lexing.lexbuf -> token) (lexbuf : Lexing.lexbuf) =
   (Parsing.yyparse yytables 1 lexfun lexbuf : string list)
let depth (lexfun : Lexing.lexbuf -> token) (lexbuf : Lexing.lexbuf) =
   (Parsing.yyparse yytables 2 lexfun lexbuf : int)
;;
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
