(* The engine that runs the LALR(1) tables which ocamlyacc writes.

   The parser keeps a stack of the symbols that it has recognised, each with its value, its extent
   and the state that it led to. In each state, the next token says whether to shift that token onto
   the stack, or to reduce: to replace the symbols of a rule by what the rule's action makes of them.

     stack           next     move
     expr + 2        *        shift
     expr + 2 * 3    EOF      reduce by  expr: expr * expr
     expr + 6        EOF      reduce by  expr: expr + expr

   If neither is possible, the parser pops symbols until it can shift the token [error], and then
   drops tokens until one fits. It reports nothing more until it has shifted three.

   Actions ask for positions without naming their parser, so there is one stack. A parse that starts
   inside another works above it. *)

exception Parse_error
exception YYexit of Obj.t

module Mlc_representation = struct
  type t = {
    mutable states : int array;
    mutable values : Obj.t array;
    mutable starts : Lexing.position array;
    mutable ends : Lexing.position array;
    (* The highest place in use, whenever the program's own code is running. *)
    mutable top : int;
    (* The rule that is being reduced: the place of its last symbol, and how many it has. *)
    mutable rule_end : int;
    mutable rule_length : int;
    (* The token that has been read, and is not yet shifted. *)
    mutable token : int;
    mutable token_value : Obj.t;
    mutable token_start : Lexing.position;
    mutable token_end : Lexing.position;
  } [@@abstract]
end

type parser_env = Mlc_representation.t

type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array;
  transl_block : int array;
  lhs : string;
  len : string;
  defred : string;
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

open struct
  open Mlc_representation

  (* A token is a plain variant, which needs none of the care that [Obj] takes. *)
  external constructor_of : Obj.t -> int = "%obj_tag"
  external argument_of : Obj.t -> int -> Obj.t = "%obj_field"

  let no_token : int = -1
  let end_token : int = 0
  let error_token : int = 256
  let shifts_to_recover : int = 3
  let first_capacity : int = 100

  let parser : parser_env =
    { states = Array.make first_capacity 0; values = Array.make first_capacity (Obj.repr ());
      starts = Array.make first_capacity Lexing.dummy_pos;
      ends = Array.make first_capacity Lexing.dummy_pos; top = 0; rule_end = 0; rule_length = 0;
      token = end_token; token_value = Obj.repr (); token_start = Lexing.dummy_pos;
      token_end = Lexing.dummy_pos }

  let doubled (items : 'a array) (filler : 'a) : 'a array =
    Array.append items (Array.make (Array.length items) filler)

  let[@inline never] grow () : unit =
    parser.states <- doubled parser.states 0;
    parser.values <- doubled parser.values (Obj.repr ());
    parser.starts <- doubled parser.starts Lexing.dummy_pos;
    parser.ends <- doubled parser.ends Lexing.dummy_pos

  let[@inline] make_room (place : int) : unit = if place >= Array.length parser.states then grow ()

  (* ---- Tables ---- *)

  (* The rows of shifts, reductions and gotos are laid over one another in [table], so [check] says
     which column each place belongs to. Gives -1 for an empty cell. *)
  let[@inline] cell (tables : parse_tables) (offsets : string) ~(row : int) ~(column : int) : int =
    let offset = Mlc_packed.signed offsets row in
    let place = offset + column in
    let is_inside = offset <> 0 && place >= 0 && place <= tables.tablesize in
    if is_inside && Mlc_packed.signed tables.check place = column then
      Mlc_packed.signed tables.table place
    else -1

  let[@inline] state_after_rule (tables : parse_tables) (rule : int) ~(below : int) : int =
    let symbol = Mlc_packed.signed tables.lhs rule in
    let state = cell tables tables.gindex ~row:symbol ~column:below in
    if state >= 0 then state else Mlc_packed.signed tables.dgoto symbol

  let[@inline] number_of (tables : parse_tables) (token : Obj.t) : int =
    if Obj.is_int token then tables.transl_const.((Obj.obj token : int))
    else tables.transl_block.(constructor_of token)

  (* ---- Tracing ---- *)

  let is_trace_forced : bool = Mlc_parameters.has_flag 'p'
  let is_tracing : bool ref = ref is_trace_forced

  let[@inline never] trace_state (what : string) (state : int) : unit =
    prerr_endline (what ^ " state " ^ string_of_int state)

  let[@inline never] trace_move (state : int) (what : string) (detail : string) : unit =
    prerr_endline ("State " ^ string_of_int state ^ ": " ^ what ^ " " ^ detail)

  let[@inline never] trace_token (tables : parse_tables) (state : int) (token : Obj.t) : unit =
    let name (names : string) (index : int) : string =
      Option.value (List.nth_opt (String.split_on_char '\000' names) index)
        ~default:"<unknown token>"
    in
    let show (value : Obj.t) : string =
      if Obj.is_int value then string_of_int (Obj.obj value)
      else if constructor_of value = Obj.string_tag then
        List.hd (String.split_on_char '\000' (Obj.obj value))
      else if constructor_of value = Obj.double_tag then Printf.sprintf "%g" (Obj.obj value)
      else "_"
    in
    trace_move state "read token"
      (if Obj.is_int token then name tables.names_const (Obj.obj token)
       else name tables.names_block (constructor_of token) ^ "(" ^ show (argument_of token 0) ^ ")")

  (* ---- Moves ---- *)

  let[@inline] read_token (tables : parse_tables) (lexer : Lexing.lexbuf -> 'token)
      (lexbuf : Lexing.lexbuf) (state : int) : unit =
    let token = Obj.repr (lexer lexbuf) in
    parser.token <- number_of tables token;
    parser.token_value <- (if Obj.is_int token then Obj.repr () else argument_of token 0);
    parser.token_start <- lexbuf.lex_start_p;
    parser.token_end <- lexbuf.lex_curr_p;
    if !is_tracing then trace_token tables state token

  let[@inline] push_token ~(from : int) (state : int) : unit =
    if !is_tracing then trace_move from "shift to state" (string_of_int state);
    let top = parser.top + 1 in
    make_room top;
    parser.top <- top;
    Mlc_racy.set parser.states top state;
    Mlc_racy.set parser.values top parser.token_value;
    Mlc_racy.set parser.starts top parser.token_start;
    Mlc_racy.set parser.ends top parser.token_end

  (* The rule's result takes the place of its first symbol. An empty rule sits at the end of the
     symbol before it. *)
  let[@inline] push_result (state : int) (value : Obj.t) : unit =
    let top = parser.top and last = parser.rule_end in
    Mlc_racy.set parser.states top state;
    Mlc_racy.set parser.values top value;
    if top <> last then (
      let stop = Mlc_racy.get parser.ends last in
      Mlc_racy.set parser.ends top stop;
      if top > last then Mlc_racy.set parser.starts top stop)

  (* Pops symbols, down to [bottom] at most, and gives the state that shifting [error] leads to. *)
  let rec pop_to_error_rule (tables : parse_tables) ~(bottom : int) : int =
    let state = parser.states.(parser.top) in
    let next = cell tables tables.sindex ~row:state ~column:error_token in
    if !is_tracing then trace_state (if next >= 0 then "Recovering in" else "Discarding") state;
    if next >= 0 then next
    else if parser.top > bottom then (
      parser.top <- parser.top - 1;
      pop_to_error_rule tables ~bottom)
    else (
      if !is_tracing then prerr_endline "No more states to discard";
      raise Parse_error)

  (* Ends by an exception: the action of the start symbol raises [YYexit]. [quiet] is the number of
     tokens still to shift before an error is reported again. *)
  let run (tables : parse_tables) (lexer : Lexing.lexbuf -> 'token) (lexbuf : Lexing.lexbuf) : 'a =
    let bottom = parser.top + 1 in
    let rec choose (state : int) (quiet : int) : 'a =
      let only_rule = Mlc_packed.signed tables.defred state in
      if only_rule <> 0 then reduce state quiet only_rule
      else (
        if parser.token = no_token then read_token tables lexer lexbuf state;
        let next = cell tables tables.sindex ~row:state ~column:parser.token in
        if next >= 0 then (
          parser.token <- no_token;
          push_token ~from:state next;
          choose next (Int.max 0 (quiet - 1)))
        else
          let rule = cell tables tables.rindex ~row:state ~column:parser.token in
          if rule >= 0 then reduce state quiet rule
          else (
            if quiet = 0 then tables.error_function "syntax error";
            recover state quiet))
    and reduce (state : int) (quiet : int) (rule : int) : 'a =
      if !is_tracing then trace_move state "reduce by rule" (string_of_int rule);
      let length = Mlc_packed.signed tables.len rule in
      let below = parser.top - length in
      let next = state_after_rule tables rule ~below:parser.states.(below) in
      parser.rule_end <- parser.top;
      parser.rule_length <- length;
      parser.top <- below + 1;
      make_room parser.top;
      match tables.actions.(rule) parser with
      | value ->
        push_result next value;
        choose next quiet
      | exception Parse_error -> recover next quiet
    and recover (state : int) (quiet : int) : 'a =
      if quiet < shifts_to_recover then (
        let next = pop_to_error_rule tables ~bottom in
        push_token ~from:state next;
        choose next shifts_to_recover)
      else if parser.token = end_token then raise Parse_error
      else (
        if !is_tracing then prerr_endline "Discarding last token read";
        parser.token <- no_token;
        choose state quiet)
    in
    choose 0 0

  (* The tables of the last parse that failed, and the token that it had read. *)
  let last_failure : (parse_tables * int) option ref = ref None
end

(* ---- For generated parsers ---- *)

let yyparse (tables : parse_tables) (start : int) (lexer : Lexing.lexbuf -> 'a)
    (lexbuf : Lexing.lexbuf) : 'b =
  let { Mlc_representation.top; rule_end; token; token_value; _ } = parser in
  (* A made-up first token chooses among the grammar's start symbols. *)
  parser.token <- start;
  parser.token_end <- lexbuf.lex_curr_p;
  try run tables lexer lexbuf
  with outcome -> (
    let last_token = parser.token in
    parser.top <- top;
    parser.rule_end <- rule_end;
    parser.token <- token;
    parser.token_value <- token_value;
    match outcome with
    | YYexit result -> Obj.obj result
    | _ ->
      last_failure := Some (tables, last_token);
      raise outcome)

let peek_val (parser : parser_env) (depth : int) : 'a =
  Obj.obj parser.values.(parser.rule_end - depth)

let is_current_lookahead (token : 'a) : bool =
  match !last_failure with
  | Some (tables, number) -> number_of tables (Obj.repr token) = number
  | None -> false

let parse_error (_ : string) : unit = ()

(* ---- For actions ---- *)

let rhs_start_pos (item : int) : Lexing.position =
  parser.starts.(parser.rule_end - parser.rule_length + item)

let rhs_end_pos (item : int) : Lexing.position =
  parser.ends.(parser.rule_end - parser.rule_length + item)

let symbol_end_pos () : Lexing.position = parser.ends.(parser.rule_end)

(* Where the first symbol that is not empty starts. *)
let symbol_start_pos () : Lexing.position =
  let rec from (item : int) : Lexing.position =
    if item > parser.rule_length then symbol_end_pos ()
    else
      let start = rhs_start_pos item and stop = rhs_end_pos item in
      if start.pos_cnum <> stop.pos_cnum || start <> stop then start else from (item + 1)
  in
  from 1

let symbol_start () : int = (symbol_start_pos ()).pos_cnum
let symbol_end () : int = (symbol_end_pos ()).pos_cnum
let rhs_start (item : int) : int = (rhs_start_pos item).pos_cnum
let rhs_end (item : int) : int = (rhs_end_pos item).pos_cnum

let clear_parser () : unit =
  Array.fill parser.values 0 (Array.length parser.values) (Obj.repr ());
  parser.token_value <- Obj.repr ()

let set_trace (is_wanted : bool) : bool =
  let was_tracing = !is_tracing in
  is_tracing := is_wanted || is_trace_forced;
  was_tracing
