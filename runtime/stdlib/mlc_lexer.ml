(* The engine that runs the tables which ocamllex writes.

   The tables describe an automaton whose inputs are the 256 bytes and the end of the input. Its
   rows of transitions are laid over one another, so each place says which state it belongs to:

     place = base.(state) + input
     next  = if check.(place) = state then trans.(place) else default.(state)

   A negative base marks a state that accepts at once. A state that accepts but could go on has its
   action in [backtrk], and the lexer returns to the last of those when it has no next state.

   A rule that binds parts of its lexeme with [as] keeps their bounds in [lex_mem]. The tables whose
   names end in [_code] are laid out like the others, and say where in [lex_code] to find the moves
   between those registers. *)

open Mlc_packed

module Types = struct
  type position = { pos_fname : string; pos_lnum : int; pos_bol : int; pos_cnum : int }

  type lexbuf = {
    refill_buff : lexbuf -> unit;
    mutable lex_buffer : bytes;
    mutable lex_buffer_len : int;
    mutable lex_abs_pos : int;
    mutable lex_start_pos : int;
    mutable lex_curr_pos : int;
    mutable lex_last_pos : int;
    mutable lex_last_action : int;
    mutable lex_eof_reached : bool;
    mutable lex_mem : int array;
    mutable lex_start_p : position;
    mutable lex_curr_p : position;
  }

  type lex_tables = {
    lex_base : string;
    lex_backtrk : string;
    lex_default : string;
    lex_trans : string;
    lex_check : string;
    lex_base_code : string;
    lex_backtrk_code : string;
    lex_default_code : string;
    lex_trans_code : string;
    lex_check_code : string;
    lex_code : string;
  }
end

open Types

let end_of_input : int = 256
let no_register : int = 255

(* Each move is two bytes: the register to write, and the one to read, or none for [fresh]. *)
let rec move_registers (code : string) (at : int) (registers : int array) ~(fresh : int) : unit =
  let target = byte code at in
  if target <> no_register then (
    let source = byte code (at + 1) in
    registers.(target) <- (if source = no_register then fresh else registers.(source));
    move_registers code (at + 2) registers ~fresh)

let[@inline] move_on_accepting (tables : lex_tables) (at : int) (lexbuf : lexbuf) : unit =
  move_registers tables.lex_code at lexbuf.lex_mem ~fresh:(-1)

let[@inline] move_on_input (tables : lex_tables) (state : int) (input : int) (cursor : int)
    (lexbuf : lexbuf) : unit =
  let place = unsigned tables.lex_base_code state + input in
  let at =
    if signed tables.lex_check_code place = state then unsigned tables.lex_trans_code place
    else unsigned tables.lex_default_code state
  in
  if at > 0 then move_registers tables.lex_code at lexbuf.lex_mem ~fresh:cursor

let[@inline] next_state (tables : lex_tables) (state : int) (place : int) : int =
  if signed tables.lex_check place = state then signed tables.lex_trans place
  else signed tables.lex_default state

(* Gives an action, or [lnot state] if the caller must refill the buffer and resume from there. *)
let[@inline] scan ~(has_registers : bool) (tables : lex_tables) (first : int) (lexbuf : lexbuf) :
    int =
  let text = lexbuf.lex_buffer and limit = lexbuf.lex_buffer_len in
  let[@inline] back_up () : int =
    lexbuf.lex_curr_pos <- lexbuf.lex_last_pos;
    if lexbuf.lex_last_action < 0 then failwith "lexing: empty token";
    lexbuf.lex_last_action
  in
  let rec step (state : int) (cursor : int) : int =
    let base = signed tables.lex_base state in
    if base < 0 then (
      if has_registers then move_on_accepting tables (unsigned tables.lex_base_code state) lexbuf;
      lexbuf.lex_curr_pos <- cursor;
      lnot base)
    else
      let action = signed tables.lex_backtrk state in
      if action >= 0 then (
        if has_registers then
          move_on_accepting tables (unsigned tables.lex_backtrk_code state) lexbuf;
        lexbuf.lex_last_pos <- cursor;
        lexbuf.lex_last_action <- action);
      if cursor < limit then
        let input = Char.code (Mlc_racy.get_byte text cursor) in
        let next = next_state tables state (base + input) in
        if next < 0 then back_up ()
        else (
          if has_registers then move_on_input tables state input (cursor + 1) lexbuf;
          step next (cursor + 1))
      else if lexbuf.lex_eof_reached then
        let next = next_state tables state (base + end_of_input) in
        if next < 0 then back_up ()
        else (
          if has_registers then move_on_input tables state end_of_input cursor lexbuf;
          (* A terminal may have more to give, once a rule has taken its end. *)
          lexbuf.lex_eof_reached <- false;
          step next cursor)
      else (
        lexbuf.lex_curr_pos <- cursor;
        lnot state)
  in
  step first lexbuf.lex_curr_pos

(* Leaves the positions alone. *)
let[@inline] run ~(has_registers : bool) (tables : lex_tables) (state : int) (lexbuf : lexbuf) : int =
  let is_resumed = state < 0 in
  if not is_resumed then (
    lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
    lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
    lexbuf.lex_last_action <- -1);
  scan ~has_registers tables (if is_resumed then lnot state else state) lexbuf
