(* Buffers and positions for lexers. *)

include Mlc_lexer.Types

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

(* ---- What generated lexers call ---- *)

open struct
  let[@inline] run ~(has_registers : bool) (tables : lex_tables) (state : int) (lexbuf : lexbuf) :
      int =
    let action = Mlc_lexer.run ~has_registers tables state lexbuf in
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
