(* Buffers and positions for lexers, and the engine that runs the tables which ocamllex writes. *)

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

let dummy_pos : position = { pos_fname = ""; pos_lnum = 0; pos_bol = 0; pos_cnum = -1 }

open struct
  let chunk_size : int = 512

  let make (with_positions : bool) (contents : bytes) (refill_buff : lexbuf -> unit) : lexbuf =
    let start =
      if with_positions then { dummy_pos with pos_lnum = 1; pos_cnum = 0 } else dummy_pos
    in
    { refill_buff; lex_buffer = contents; lex_buffer_len = Bytes.length contents; lex_abs_pos = 0;
      lex_start_pos = 0; lex_curr_pos = 0; lex_last_pos = 0; lex_last_action = 0;
      lex_eof_reached = false; lex_mem = [||]; lex_start_p = start; lex_curr_p = start }

  (* Drops what comes before the current lexeme, and leaves room for a chunk after the rest. *)
  let make_room (lexbuf : lexbuf) : unit =
    let dropped = lexbuf.lex_start_pos in
    let kept = lexbuf.lex_buffer_len - dropped in
    let old = lexbuf.lex_buffer in
    if Bytes.length old < kept + chunk_size then
      lexbuf.lex_buffer <- Bytes.create (2 * (kept + chunk_size));
    Bytes.blit old dropped lexbuf.lex_buffer 0 kept;
    lexbuf.lex_buffer_len <- kept;
    lexbuf.lex_abs_pos <- lexbuf.lex_abs_pos + dropped;
    lexbuf.lex_start_pos <- 0;
    lexbuf.lex_curr_pos <- lexbuf.lex_curr_pos - dropped;
    lexbuf.lex_last_pos <- lexbuf.lex_last_pos - dropped;
    Array.map_inplace (fun place -> if place < 0 then place else place - dropped) lexbuf.lex_mem
end

let from_function ?(with_positions : bool = true) (read : bytes -> int -> int) : lexbuf =
  let chunk = Bytes.create chunk_size in
  make with_positions Bytes.empty (fun lexbuf ->
      let count = max 0 (read chunk chunk_size) in
      if count = 0 then lexbuf.lex_eof_reached <- true;
      if lexbuf.lex_buffer_len + count > Bytes.length lexbuf.lex_buffer then make_room lexbuf;
      Bytes.blit chunk 0 lexbuf.lex_buffer lexbuf.lex_buffer_len count;
      lexbuf.lex_buffer_len <- lexbuf.lex_buffer_len + count)

let from_channel ?(with_positions : bool option) (channel : in_channel) : lexbuf =
  from_function ?with_positions (fun chunk count -> input channel chunk 0 count)

let from_string ?(with_positions : bool = true) (text : string) : lexbuf =
  let lexbuf =
    make with_positions (Bytes.of_string text) (fun lexbuf -> lexbuf.lex_eof_reached <- true)
  in
  lexbuf.lex_eof_reached <- true;
  lexbuf

(* ---- Positions ---- *)

let with_positions (lexbuf : lexbuf) : bool = lexbuf.lex_curr_p != dummy_pos
let lexeme_start_p (lexbuf : lexbuf) : position = lexbuf.lex_start_p
let lexeme_end_p (lexbuf : lexbuf) : position = lexbuf.lex_curr_p
let lexeme_start (lexbuf : lexbuf) : int = lexbuf.lex_start_p.pos_cnum
let lexeme_end (lexbuf : lexbuf) : int = lexbuf.lex_curr_p.pos_cnum

let set_position (lexbuf : lexbuf) (position : position) : unit =
  lexbuf.lex_curr_p <- { position with pos_fname = lexbuf.lex_curr_p.pos_fname };
  lexbuf.lex_abs_pos <- position.pos_cnum

let set_filename (lexbuf : lexbuf) (pos_fname : string) : unit =
  lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_fname }

let new_line (lexbuf : lexbuf) : unit =
  let here = lexbuf.lex_curr_p in
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { here with pos_lnum = here.pos_lnum + 1; pos_bol = here.pos_cnum }

let flush_input (lexbuf : lexbuf) : unit =
  lexbuf.lex_curr_pos <- 0;
  lexbuf.lex_abs_pos <- 0;
  lexbuf.lex_buffer_len <- 0;
  if with_positions lexbuf then
    lexbuf.lex_curr_p <- { lexbuf.lex_curr_p with pos_lnum = 1; pos_bol = 0; pos_cnum = 0 }

(* ---- Lexemes ---- *)

let sub_lexeme (lexbuf : lexbuf) (start : int) (stop : int) : string =
  Bytes.sub_string lexbuf.lex_buffer start (stop - start)

let sub_lexeme_opt (lexbuf : lexbuf) (start : int) (stop : int) : string option =
  if start < 0 then None else Some (sub_lexeme lexbuf start stop)

let sub_lexeme_char (lexbuf : lexbuf) (index : int) : char = Bytes.get lexbuf.lex_buffer index

let sub_lexeme_char_opt (lexbuf : lexbuf) (index : int) : char option =
  if index < 0 then None else Some (sub_lexeme_char lexbuf index)

let lexeme (lexbuf : lexbuf) : string = sub_lexeme lexbuf lexbuf.lex_start_pos lexbuf.lex_curr_pos

let lexeme_char (lexbuf : lexbuf) (index : int) : char =
  sub_lexeme_char lexbuf (lexbuf.lex_start_pos + index)

(* ---- The engine ----

   The tables describe an automaton whose inputs are the 256 bytes and the end of the input. Its
   rows of transitions are laid over one another, so each place says which state it belongs to:

     place = base.(state) + input
     next  = if check.(place) = state then trans.(place) else default.(state)

   A negative base marks a state that accepts at once. A state that accepts but could go on has its
   action in [backtrk], and the lexer returns to the last of those when it has no next state.

   A rule that binds parts of its lexeme with [as] keeps their bounds in [lex_mem]. The tables whose
   names end in [_code] are laid out like the others, and say where in [lex_code] to find the moves
   between those registers. *)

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

open struct
  open Mlc_packed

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
          let input = Char.code (Bytes.unsafe_get text cursor) in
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

  let[@inline] run ~(has_registers : bool) (tables : lex_tables) (state : int) (lexbuf : lexbuf) :
      int =
    let is_resumed = state < 0 in
    if not is_resumed then (
      lexbuf.lex_start_pos <- lexbuf.lex_curr_pos;
      lexbuf.lex_last_pos <- lexbuf.lex_curr_pos;
      lexbuf.lex_last_action <- -1);
    let action = scan ~has_registers tables (if is_resumed then lnot state else state) lexbuf in
    if action >= 0 && with_positions lexbuf then (
      let start = lexbuf.lex_curr_p in
      lexbuf.lex_start_p <- start;
      lexbuf.lex_curr_p <- { start with pos_cnum = lexbuf.lex_abs_pos + lexbuf.lex_curr_pos });
    action
end

let engine (tables : lex_tables) (state : int) (lexbuf : lexbuf) : int =
  run ~has_registers:false tables state lexbuf

let new_engine (tables : lex_tables) (state : int) (lexbuf : lexbuf) : int =
  run ~has_registers:true tables state lexbuf
