(* The buffer and positions, driven as the output of [ocamllex -ml] drives them. *)
open Lexing

let rec peek buffer =
  if buffer.lex_curr_pos < buffer.lex_buffer_len then Some (Bytes.get buffer.lex_buffer buffer.lex_curr_pos)
  else if buffer.lex_eof_reached then None
  else (buffer.refill_buff buffer; peek buffer)

(* A token is a run of one character. *)
let rec tokens buffer =
  buffer.lex_start_pos <- buffer.lex_curr_pos;
  match peek buffer with
  | None -> print_newline ()
  | first ->
    while peek buffer = first do buffer.lex_curr_pos <- buffer.lex_curr_pos + 1 done;
    if with_positions buffer then (
      buffer.lex_start_p <- buffer.lex_curr_p;
      buffer.lex_curr_p <- { buffer.lex_curr_p with pos_cnum = buffer.lex_abs_pos + buffer.lex_curr_pos });
    if lexeme_char buffer 0 = '\n' then new_line buffer;
    let start = lexeme_start_p buffer and stop = lexeme_end_p buffer in
    Printf.printf "%d*%C@%s:%d:%d-%d,%d " (String.length (lexeme buffer)) (lexeme_char buffer 0) start.pos_fname
      start.pos_lnum (lexeme_start buffer) (lexeme_end buffer) stop.pos_bol;
    tokens buffer

let () =
  Random.init 8;
  let run _ = String.make (1 + Random.int 900) "ab\n".[Random.int 3] in
  let text = String.concat "" (List.init 12 run) in
  tokens (from_string text);
  tokens (from_string ~with_positions:false "aab");
  let given = ref 0 in
  let piecemeal =
    from_function (fun bytes room ->
        let count = min (min room 300) (String.length text - !given) in
        Bytes.blit_string text !given bytes 0 count;
        given := !given + count;
        count)
  in
  set_position piecemeal { dummy_pos with pos_lnum = 10; pos_cnum = 100 };
  set_filename piecemeal "f";
  tokens piecemeal
