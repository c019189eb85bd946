(* The names that every file starts with. Every compilation checks this file, so it mentions no
   other module. *)

(* ---- Exceptions ---- *)

external raise : exn -> 'a = "%raise"
external raise_notrace : exn -> 'a = "%raise_notrace"

exception Exit

let failwith (message : string) : 'a = raise (Failure message)
let invalid_arg (message : string) : 'a = raise (Invalid_argument message)

(* ---- Any type ---- *)

external ( = ) : 'a -> 'a -> bool = "%equal"
external ( <> ) : 'a -> 'a -> bool = "%notequal"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( > ) : 'a -> 'a -> bool = "%greaterthan"
external ( <= ) : 'a -> 'a -> bool = "%lessequal"
external ( >= ) : 'a -> 'a -> bool = "%greaterequal"
external compare : 'a -> 'a -> int = "%compare"
external ( == ) : 'a -> 'a -> bool = "%eq"
external ( != ) : 'a -> 'a -> bool = "%noteq"
external ( |> ) : 'a -> ('a -> 'b) -> 'b = "%revapply"
external ( @@ ) : ('a -> 'b) -> 'a -> 'b = "%apply"
external ignore : 'a -> unit = "%ignore"

let min (left : 'a) (right : 'a) : 'a = if left <= right then left else right
let max (left : 'a) (right : 'a) : 'a = if left >= right then left else right

(* ---- Places in the source ---- *)

external __LOC__ : string = "%loc_LOC"
external __FILE__ : string = "%loc_FILE"
external __LINE__ : int = "%loc_LINE"
external __MODULE__ : string = "%loc_MODULE"
external __FUNCTION__ : string = "%loc_FUNCTION"
external __POS__ : string * int * int * int = "%loc_POS"
external __LOC_OF__ : 'a -> string * 'a = "%loc_LOC"
external __LINE_OF__ : 'a -> int * 'a = "%loc_LINE"
external __POS_OF__ : 'a -> (string * int * int * int) * 'a = "%loc_POS"

(* ---- Booleans and integers ---- *)

external not : bool -> bool = "%not"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external ( ~- ) : int -> int = "%neg"
external ( ~+ ) : int -> int = "%identity"
external ( + ) : int -> int -> int = "%add"
external ( - ) : int -> int -> int = "%sub"
external ( * ) : int -> int -> int = "%mul"
external ( / ) : int -> int -> int = "%div"
external ( mod ) : int -> int -> int = "%rem"
external ( land ) : int -> int -> int = "%and"
external ( lor ) : int -> int -> int = "%or"
external ( lxor ) : int -> int -> int = "%xor"
external ( lsl ) : int -> int -> int = "%shift_left"
external ( lsr ) : int -> int -> int = "%shift_right_logical"
external ( asr ) : int -> int -> int = "%shift_right"

let succ (number : int) : int = number + 1
let pred (number : int) : int = number - 1
let abs (number : int) : int = if number < 0 then -number else number
let lnot (number : int) : int = number lxor -1
let max_int : int = 4611686018427387903
let min_int : int = -4611686018427387904

(* ---- Floats ---- *)

external ( ~-. ) : float -> float = "%neg"
external ( ~+. ) : float -> float = "%identity"
external ( +. ) : float -> float -> float = "%add"
external ( -. ) : float -> float -> float = "%sub"
external ( *. ) : float -> float -> float = "%mul"
external ( /. ) : float -> float -> float = "%div"
external sqrt : float -> float = "%sqrt"
external ceil : float -> float = "%ceil"
external floor : float -> float = "%floor"
external abs_float : float -> float = "%abs"
external float : int -> float = "%convert"
external float_of_int : int -> float = "%convert"
external truncate : float -> int = "%convert"
external int_of_float : float -> int = "%convert"
external exp : float -> float = "exp" [@@pure]
external log : float -> float = "log" [@@pure]
external log10 : float -> float = "log10" [@@pure]
external expm1 : float -> float = "expm1" [@@pure]
external log1p : float -> float = "log1p" [@@pure]
external cos : float -> float = "cos" [@@pure]
external sin : float -> float = "sin" [@@pure]
external tan : float -> float = "tan" [@@pure]
external acos : float -> float = "acos" [@@pure]
external asin : float -> float = "asin" [@@pure]
external atan : float -> float = "atan" [@@pure]
external cosh : float -> float = "cosh" [@@pure]
external sinh : float -> float = "sinh" [@@pure]
external tanh : float -> float = "tanh" [@@pure]
external acosh : float -> float = "acosh" [@@pure]
external asinh : float -> float = "asinh" [@@pure]
external atanh : float -> float = "atanh" [@@pure]
external atan2 : float -> float -> float = "atan2" [@@pure]
external hypot : float -> float -> float = "hypot" [@@pure]
external copysign : float -> float -> float = "copysign" [@@pure]
external mod_float : float -> float -> float = "fmod" [@@pure]
external ldexp : float -> int -> float = "mlc_float_ldexp" [@@pure]

open struct
  external float_of_bits : int64 -> float = "%bits"
  external float_exponent : float -> int = "mlc_float_exponent" [@@pure]
  external pow : float -> float -> float = "pow" [@@pure]
  external whole_part : float -> float = "%trunc"
  external unsafe_char : int -> char = "%convert"
  external string_length : string -> int = "%array_length"
  external string_get : string -> int -> char = "%array_unsafe_get"
  external bytes_create : int -> bytes = "%array_create"
  external blit : bytes -> int -> bytes -> int -> int -> unit = "%array_blit"
  external as_string : bytes -> string = "%identity"
  external as_bytes : string -> bytes = "%identity"
  external parse_int : string -> int -> int = "mlc_parse_int"
  external parse_float : string -> int -> float = "mlc_parse_float"
  external parse_succeeded : unit -> bool = "mlc_parse_succeeded"

  let parsed_or_fail (name : string) (number : 'a) : 'a =
    if parse_succeeded () then number else failwith name

  let parsed_or_none (number : 'a) : 'a option = if parse_succeeded () then Some number else None
end

let infinity : float = float_of_bits 0x7FF0_0000_0000_0000L
let neg_infinity : float = float_of_bits 0xFFF0_0000_0000_0000L
let nan : float = float_of_bits 0x7FF8_0000_0000_0001L
let max_float : float = 1.7976931348623157e308
let min_float : float = 2.2250738585072014e-308
let epsilon_float : float = 2.220446049250313e-16

(* C's [pow] is within 0.55 of a unit in the last place, so it agrees with a product unless that is
   nearly a tie. Splitting [base] into halves gives the product's exact error (Dekker, 1971). *)
let[@inline] ( ** ) (base : float) (exponent : float) : float =
  let square = base *. base in
  let is_far_from_tie () =
    let scaled = base *. 134217729.0 in
    let high = scaled -. (scaled -. base) in
    let low = base -. high in
    let error = (high *. high) -. square +. (2.0 *. high *. low) +. (low *. low) in
    square > 1e-200 && square +. (1.125 *. error) = square
  in
  if exponent = 2.0 && is_far_from_tie () then square else pow base exponent

let frexp (number : float) : float * int =
  let exponent = float_exponent number in
  (ldexp number (-exponent), exponent)

let modf (number : float) : float * float =
  let whole = whole_part number in
  (copysign (if whole = number then 0.0 else number -. whole) number, whole)

type fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

let classify_float (number : float) : fpclass =
  let magnitude = abs_float number in
  if magnitude = 0.0 then FP_zero
  else if magnitude < min_float then FP_subnormal
  else if magnitude <= max_float then FP_normal
  else if magnitude = infinity then FP_infinite
  else FP_nan

(* ---- Pairs, lists, references and results ---- *)

let fst ((first, _) : 'a * 'b) : 'a = first
let snd ((_, second) : 'a * 'b) : 'b = second

let rec ( @ ) (front : 'a list) (back : 'a list) : 'a list =
  match front with [] -> back | head :: tail -> head :: (tail @ back)

type 'a ref = { mutable contents : 'a }

let[@inline] ref (contents : 'a) : 'a ref = { contents } [@@role "stores"]
let[@inline] ( ! ) (cell : 'a ref) : 'a = cell.contents
let[@inline] ( := ) (cell : 'a ref) (value : 'a) : unit = cell.contents <- value
let[@inline] incr (cell : int ref) : unit = cell.contents <- cell.contents + 1
let[@inline] decr (cell : int ref) : unit = cell.contents <- cell.contents - 1

type ('a, 'b) result = Ok of 'a | Error of 'b

(* ---- Characters and strings ---- *)

external int_of_char : char -> int = "%convert"
external string_of_int : int -> string = "mlc_string_of_integer"
external string_of_float : float -> string = "mlc_string_of_float"

let char_of_int (code : int) : char =
  if code < 0 || code > 255 then invalid_arg "char_of_int" else unsafe_char code

let ( ^ ) (left : string) (right : string) : string =
  let joined = bytes_create (string_length left + string_length right) in
  blit (as_bytes left) 0 joined 0 (string_length left);
  blit (as_bytes right) 0 joined (string_length left) (string_length right);
  as_string joined

let string_of_bool (truth : bool) : string = if truth then "true" else "false"

let bool_of_string_opt (text : string) : bool option =
  match text with "true" -> Some true | "false" -> Some false | _ -> None

let bool_of_string (text : string) : bool =
  match bool_of_string_opt text with Some truth -> truth | None -> invalid_arg "bool_of_string"

let int_of_string (text : string) : int =
  parsed_or_fail "int_of_string" (parse_int text (string_length text))

let int_of_string_opt (text : string) : int option =
  parsed_or_none (parse_int text (string_length text))

let float_of_string (text : string) : float =
  parsed_or_fail "float_of_string" (parse_float text (string_length text))

let float_of_string_opt (text : string) : float option =
  parsed_or_none (parse_float text (string_length text))

let valid_float_lexem (text : string) : string =
  let rec from index =
    if index = string_length text then text ^ "."
    else match string_get text index with '0' .. '9' | '-' -> from (index + 1) | _ -> text
  in
  from 0

(* ---- Channels, which are handles into the runtime's table ---- *)

include (
  struct
    type in_channel = int
    type out_channel = int

    let stdin : in_channel = 0
    let stdout : out_channel = 1
    let stderr : out_channel = 2
  end :
    sig
      type in_channel
      type out_channel

      val stdin : in_channel
      val stdout : out_channel
      val stderr : out_channel
    end)

type open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

(* What the library needs to share its state between threads. docs/primitives.md explains these. *)
module Mlc_shared = struct
  external has_threads : unit -> bool = "%has_threads"
  external has_domains : unit -> bool = "%has_domains"
  external fence : unit -> unit = "%fence"
  external swap : 'a -> 'a -> 'a -> bool = "%swap"

  (* Adds to a counter that any domain may change, and gives the sum. *)
  let[@inline] add (counter : int ref) (amount : int) : int =
    let rec attempt () =
      let seen = counter.contents in
      if swap counter.contents seen (seen + amount) then seen + amount else attempt ()
    in
    if has_domains () then attempt ()
    else (counter.contents <- counter.contents + amount; counter.contents)

  (* The same for any other variable. [f] may run more than once. *)
  let rec update (cell : 'a ref) (f : 'a -> 'a) : unit =
    let seen = cell.contents in
    if not (swap cell.contents seen (f seen)) then update cell f
end

(* What other library modules share with this one. *)
module Mlc_io = struct
  (* 0 for the end of input, 1 if the call would have blocked, 2 for an error, 3 for a signal. *)
  external cause : unit -> int = "mlc_io_cause"
  external message : unit -> string = "mlc_io_message"
  external buffer_line : in_channel -> int = "mlc_input_buffer_line"
  external unread : in_channel -> int = "mlc_input_unread"
  external take : in_channel -> int -> string = "mlc_input_take"
  external read_part : in_channel -> bytes -> int -> int -> int = "mlc_input_part"
  external flush_each : unit -> bool = "mlc_channel_flush_all"
  external take_interrupted : unit -> int = "mlc_output_take_interrupted"
  external take_leftover : unit -> string = "mlc_output_take_leftover"
  external resume_string : int -> string -> bool = "mlc_output_string"
  external resume_flush : int -> bool = "mlc_output_flush"

  let at_end () : bool = cause () = 0

  (* The compiler supplies these three. The first runs the handlers of signals that have arrived. *)
  external poll : unit -> unit = "mlc_poll"
  external can_poll : unit -> bool = "mlc_can_poll"
  external is_caught : exn -> bool = "mlc_is_caught"

  let[@inline never] last_failure () : exn =
    match cause () with 0 -> End_of_file | 1 -> Sys_blocked_io | _ -> Sys_error (message ())

  let was_interrupted () : bool = can_poll () && cause () = 3

  (* Raises the last failure, unless it was a signal: then runs its handler, and finishes any write
     that it interrupted. *)
  let[@inline never] recover () : unit =
    let is_done = ref false in
    while not !is_done do
      if not (was_interrupted ()) then raise (last_failure ());
      let out = take_interrupted () and rest = take_leftover () in
      poll ();
      is_done := out < 0 || (resume_string out rest && resume_flush out)
    done

  let check (succeeded : bool) : unit = if not succeeded then recover ()
  let checked (count : int) : int = if count < 0 then raise (last_failure ()) else count

  (* The result of a read, which starts again after each signal. *)
  let[@inline] patiently (read : unit -> int) : int =
    let rec attempt () =
      let result = read () in
      if result < 0 && was_interrupted () then (recover (); attempt ()) else result
    in
    attempt ()

  let[@inline] buffer_line (source : in_channel) : int = patiently (fun () -> buffer_line source)

  (* Reads until the end of the range or of the input, and gives the index that it has reached. *)
  let rec fill (source : in_channel) (bytes : bytes) (start : int) ~(stop : int) : int =
    if start = stop then stop
    else
      match checked (patiently (fun () -> read_part source bytes start (stop - start))) with
      | 0 -> start
      | count -> fill source bytes (start + count) ~stop

  let flush_all () : unit = while not (flush_each ()) do recover () done

  (* Joins pieces of text, of which the last comes first. *)
  let join (pieces : string list) : string =
    let rec total sum = function
      | [] -> sum
      | piece :: earlier -> total (sum + string_length piece) earlier
    in
    let joined = bytes_create (total 0 pieces) in
    let rec fill stop = function
      | [] -> as_string joined
      | piece :: earlier ->
          let start = stop - string_length piece in
          blit (as_bytes piece) 0 joined start (string_length piece);
          fill start earlier
    in
    fill (string_length (as_string joined)) pieces

  (* Goes on with a line when the buffer is full, or holds all that is left, with no newline. *)
  let[@inline never] rec unfinished_line (source : in_channel) (pieces : string list) :
      string option =
    check (at_end ());
    match (unread source, pieces) with
    | 0, [] -> None
    | 0, _ -> Some (join pieces)
    | count, _ ->
        let pieces = take source count :: pieces in
        let length = buffer_line source in
        if length < 0 then unfinished_line source pieces
        else Some (join (take source length :: pieces))

  let[@inline] next_line (source : in_channel) : string option =
    let length = buffer_line source in
    if length >= 0 then Some (take source length) else unfinished_line source []

  (* Runs the at_exit functions that have not yet run, and then flushes. *)
  let exit_action : (unit -> unit) ref = { contents = flush_all }
end

open struct
  external open_file : string -> int -> int -> bool -> int = "mlc_channel_open"
  external close : int -> bool = "mlc_channel_close"
  external position : int -> int = "mlc_channel_position"
  external seek : int -> int -> bool = "mlc_channel_seek"
  external file_length : int -> int = "mlc_channel_length"
  external write_buffer : out_channel -> bool = "mlc_output_flush"
  external write_byte : out_channel -> int -> bool = "mlc_output_byte"
  external write_binary_int : out_channel -> int -> bool = "mlc_output_binary_int"
  external write_string : out_channel -> string -> bool = "mlc_output_string"
  external write_substring : out_channel -> string -> int -> int -> bool = "mlc_output_substring"
  external write_int : out_channel -> int -> bool = "mlc_output_int"
  external write_float : out_channel -> float -> bool = "mlc_output_float"
  external write_line : out_channel -> string -> bool = "mlc_output_line"
  external write_newline : out_channel -> bool = "mlc_output_newline"
  external read_byte : in_channel -> int = "mlc_input_byte"
  external read_bytes : in_channel -> bytes -> int -> int -> int = "mlc_input_bytes"
  external buffer_word : unit -> int = "mlc_input_buffer_word"
  external take_int : int -> int = "mlc_input_take_int"
  external take_float : int -> float = "mlc_input_take_float"
  external stop : int -> unit = "mlc_exit"
  external handle : 'channel -> int = "%identity"
  external channel : int -> 'channel = "%identity"
  external to_int64 : int -> int64 = "%convert"
  external of_int64 : int64 -> int = "%convert"

  let rec flag_bits (flags : open_flag list) : int =
    match flags with
    | [] -> 0
    | flag :: others ->
        flag_bits others
        lor
        (match flag with
        | Open_rdonly -> 1
        | Open_wronly -> 2
        | Open_append -> 4
        | Open_creat -> 8
        | Open_trunc -> 16
        | Open_excl -> 32
        | Open_binary | Open_text -> 0
        | Open_nonblock -> 64)

  let check_range (name : string) (text : string) (start : int) (length : int) : unit =
    if start < 0 || length < 0 || start > string_length text - length then invalid_arg name
end

open Mlc_io

(* ---- Output ---- *)

let open_out_gen (flags : open_flag list) (permissions : int) (path : string) : out_channel =
  channel (checked (open_file path (flag_bits flags) permissions true))

let open_out (path : string) : out_channel =
  open_out_gen [ Open_wronly; Open_creat; Open_trunc ] 0o666 path

let open_out_bin (path : string) : out_channel = open_out path
let flush (out : out_channel) : unit = check (write_buffer out)
let flush_all () : unit = flush_all ()
let output_byte (out : out_channel) (code : int) : unit = check (write_byte out code)
let output_char (out : out_channel) (char : char) : unit = output_byte out (int_of_char char)
let output_string (out : out_channel) (text : string) : unit = check (write_string out text)
let output_bytes (out : out_channel) (bytes : bytes) : unit = output_string out (as_string bytes)

let output_substring (out : out_channel) (text : string) (start : int) (length : int) : unit =
  check_range "output_substring" text start length;
  check (write_substring out text start length)

let output (out : out_channel) (bytes : bytes) (start : int) (length : int) : unit =
  check_range "output" (as_string bytes) start length;
  check (write_substring out (as_string bytes) start length)

let output_binary_int (out : out_channel) (number : int) : unit =
  check (write_binary_int out number)

let seek_out (out : out_channel) (offset : int) : unit = flush out; check (seek (handle out) offset)
let pos_out (out : out_channel) : int = position (handle out)
let out_channel_length (out : out_channel) : int = checked (file_length (handle out))
let close_out (out : out_channel) : unit = flush out; check (close (handle out))

let close_out_noerr (out : out_channel) : unit =
  while (not (write_buffer out)) && was_interrupted () do recover () done;
  ignore (close (handle out))

let set_binary_mode_out (_ : out_channel) (_ : bool) : unit = ()
let[@role "takes_int"] print_char (char : char) : unit = check (write_byte stdout (int_of_char char))
let print_string (text : string) : unit = check (write_string stdout text)
let print_bytes (bytes : bytes) : unit = output_bytes stdout bytes
let print_int (number : int) : unit = check (write_int stdout number)
let print_float (number : float) : unit = check (write_float stdout number)
let print_endline (line : string) : unit = check (write_line stdout line)
let print_newline () : unit = check (write_newline stdout)
let prerr_char (char : char) : unit = output_char stderr char
let prerr_string (text : string) : unit = output_string stderr text
let prerr_bytes (bytes : bytes) : unit = output_bytes stderr bytes
let prerr_int (number : int) : unit = check (write_int stderr number)
let prerr_float (number : float) : unit = check (write_float stderr number)
let prerr_endline (line : string) : unit = check (write_line stderr line)
let prerr_newline () : unit = check (write_newline stderr)

(* ---- Input ---- *)

let open_in_gen (flags : open_flag list) (permissions : int) (path : string) : in_channel =
  channel (checked (open_file path (flag_bits flags) permissions false))

let open_in (path : string) : in_channel = open_in_gen [ Open_rdonly ] 0 path
let open_in_bin (path : string) : in_channel = open_in path
let input_byte (source : in_channel) : int = checked (patiently (fun () -> read_byte source))
let input_char (source : in_channel) : char = unsafe_char (input_byte source)

let input_line (source : in_channel) : string =
  match next_line source with Some line -> line | None -> raise End_of_file

let input (source : in_channel) (bytes : bytes) (start : int) (length : int) : int =
  check_range "input" (as_string bytes) start length;
  checked (patiently (fun () -> read_bytes source bytes start length))

let unsafe_really_input (source : in_channel) (bytes : bytes) (start : int) (length : int) : unit =
  let stop = start + length in
  if length > 0 && fill source bytes start ~stop < stop then raise End_of_file

let really_input (source : in_channel) (bytes : bytes) (start : int) (length : int) : unit =
  check_range "really_input" (as_string bytes) start length;
  unsafe_really_input source bytes start length

let really_input_string (source : in_channel) (length : int) : string =
  if length < 0 || length > 144115188075855863 then invalid_arg "Bytes.create";
  let bytes = bytes_create length in
  really_input source bytes 0 length;
  as_string bytes

let input_binary_int (source : in_channel) : int =
  let number = ref 0 in
  for _ = 1 to 4 do number := (!number lsl 8) lor input_byte source done;
  (!number lsl 31) asr 31

let seek_in (source : in_channel) (offset : int) : unit = check (seek (handle source) offset)
let pos_in (source : in_channel) : int = position (handle source)
let in_channel_length (source : in_channel) : int = checked (file_length (handle source))
let close_in (source : in_channel) : unit = check (close (handle source))
let close_in_noerr (source : in_channel) : unit = ignore (close (handle source))
let set_binary_mode_in (_ : in_channel) (_ : bool) : unit = ()
let read_line () : string = flush stdout; input_line stdin
let read_int_opt () : int option = int_of_string_opt (read_line ())
let read_float_opt () : float option = float_of_string_opt (read_line ())

(* MinCaml programs expect these two to read a word. OCaml reads a line, and fails if that is not one
   number, so they read a word only where nothing could catch the failure. *)
let read_int () : int =
  if is_caught (Failure "int_of_string") then int_of_string (read_line ())
  else parsed_or_fail "int_of_string" (take_int (checked (patiently buffer_word)))

let read_float () : float =
  if is_caught (Failure "float_of_string") then float_of_string (read_line ())
  else parsed_or_fail "float_of_string" (take_float (checked (patiently buffer_word)))

module LargeFile = struct
  let seek_out (out : out_channel) (offset : int64) : unit = seek_out out (of_int64 offset)
  let pos_out (out : out_channel) : int64 = to_int64 (pos_out out)
  let out_channel_length (out : out_channel) : int64 = to_int64 (out_channel_length out)
  let seek_in (source : in_channel) (offset : int64) : unit = seek_in source (of_int64 offset)
  let pos_in (source : in_channel) : int64 = to_int64 (pos_in source)
  let in_channel_length (source : in_channel) : int64 = to_int64 (in_channel_length source)
end

(* ---- Marshalled values ---- *)

(* What Marshal shares with this file. runtime/marshal/ does the work. *)
module Mlc_marshal = struct
  (* Only a cast makes a value of this type, so what is cast to it is stored as OCaml stores it. *)
  type value

  external cast : 'a -> 'b = "%identity"
  external expose_exceptions : unit -> bool = "%expose_exceptions"
  external write : value -> int -> bool -> int = "mlc_value_marshal"
  external send : out_channel -> bool = "mlc_text_send"
  external read : bytes -> int -> int -> value = "mlc_value_unmarshal"
  external last_id_read : unit -> int = "mlc_marshal_last_id"
  external header_length : bytes -> int -> int = "mlc_marshal_header_length"
  external total_length : bytes -> int -> int = "mlc_marshal_total_length"
  external outcome : unit -> int = "mlc_marshal_outcome"
  external reason : unit -> string = "mlc_marshal_reason"

  (* The id of the newest object. Each one that is read gets a new id. *)
  let last_id : int ref = { contents = 0 }

  (* The outcomes are those of marshal.h. *)
  let[@inline never] fail (caller : string) : 'a =
    match outcome () with
    | 1 -> failwith (caller ^ ": " ^ reason ())
    | 2 -> failwith (reason ())
    | 3 -> invalid_arg (reason ())
    | _ -> raise Out_of_memory

  (* Leaves the bytes as the runtime's pending text, and returns how many there are. *)
  let[@inline] encode (value : 'a) (flags : int) : int =
    let length = write (cast value) flags (expose_exceptions ()) in
    if length < 0 then fail "output_value" else length

  let[@inline] decode (caller : string) (source : bytes) (start : int) : 'a =
    (* Where another domain may want ids too, this reserves one for each byte. *)
    let reserved = if Mlc_shared.has_domains () then string_length (as_string source) else 0 in
    let value = read source start (Mlc_shared.add last_id reserved - reserved) in
    if outcome () <> 0 then fail caller;
    if reserved = 0 then last_id := last_id_read ();
    cast value

  let output (out : out_channel) (value : 'a) (flags : int) : unit =
    ignore (encode value flags);
    check (send out)

  (* The first five bytes give the length of the header, and the header that of the rest. *)
  let receive (source : in_channel) : bytes =
    let extended (known : bytes) (length : int) =
      if length < 0 then fail "input_value";
      let longer = bytes_create length and start = string_length (as_string known) in
      blit known 0 longer 0 start;
      (try unsafe_really_input source longer start (length - start)
       with End_of_file -> failwith "input_value: truncated object");
      longer
    in
    let first = bytes_create 1 in
    unsafe_really_input source first 0 1;
    let opening = extended first 5 in
    let header = extended opening (header_length opening 0) in
    extended header (total_length header 0)
end

let output_value (out : out_channel) (value : 'a) : unit = Mlc_marshal.output out value 0
let input_value (source : in_channel) : 'a = Mlc_marshal.(decode "input_value" (receive source) 0)

(* ---- Ending the program ---- *)

let do_at_exit () : unit = !exit_action ()

(* A program that uses neither of the next two definitions has none of this. *)
open struct
  let domain_actions : (unit -> unit) ref = { contents = (fun () -> ()) }
  let program_actions : (unit -> unit) ref = { contents = flush_all }
  let run_all_actions () : unit = !domain_actions (); !program_actions ()
end

let do_domain_local_at_exit : (unit -> unit) ref =
  exit_action := run_all_actions;
  domain_actions

let rec at_exit (action : unit -> unit) : unit =
  let earlier = !program_actions and is_due = ref true in
  let run () =
    if Mlc_shared.swap is_due.contents true false then action ();
    earlier ()
  in
  exit_action := run_all_actions;
  if not (Mlc_shared.has_domains ()) then program_actions := run
  else if not (Mlc_shared.swap program_actions.contents earlier run) then at_exit action

let exit (status : int) : 'a =
  do_at_exit ();
  stop status;
  raise Exit (* Not reached. *)

(* ---- Lazy values and format strings ---- *)

(* Their representations. Mlc_lazy, Mlc_format and Mlc_scan explain them. *)
module Mlc_types = struct
  type 'a progress = Forced | Forcing | Delayed of (unit -> 'a)
  type +'a suspension = { mutable progress : 'a progress; mutable value : 'a } [@@abstract] [@@suspension]

  type directive =
    | Flush_device
    | End_text
    | Sized_text of int
    | Open_box
    | Close_box
    | Open_tag
    | Close_tag
    | Open_description
    | Close_description
    | Break of int * int
    | Force_newline
    | Flush
    | Flush_newline
    | Escaped of char
    | Unknown of char

  type ('device, 'result) sink = {
    call : ('device -> 'result) -> unit;
    direct : string -> directive -> unit;
    end_piece : unit -> unit;
  }

  type scanner = {
    name : string;
    window : bytes;
    mutable next : int;
    mutable limit : int;
    mutable peeked : int;
    mutable chars_before : int;
    mutable lines_before : int;
    mutable tokens : int;
    mutable token : bytes;
    mutable token_length : int;
    mutable is_exhausted : bool;
    refill : bytes -> int;
    close : unit -> unit;
  } [@@abstract]

  (* Where the tree of a format comes from, should a program ask. Each literal has its own number. *)
  type source = Literal of int * string | Joined of source * source | Tree : 'tree -> source

  type ('a, 'b, 'c, 'd, 'e, 'f) format6 = {
    text : string;
    source : source;
    print : ((('b, 'c) sink -> unit) -> 'f) -> 'a;
    scan : ((scanner -> 'b -> 'a -> 'f) -> 'e) -> 'd;
  }
end

type floatarray = float array
type 'a lazy_t = 'a Mlc_types.suspension
type ('a, 'b, 'c, 'd, 'e, 'f) format6 = ('a, 'b, 'c, 'd, 'e, 'f) Mlc_types.format6
type ('a, 'b, 'c, 'd) format4 = ('a, 'b, 'c, 'c, 'c, 'd) format6
type ('a, 'b, 'c) format = ('a, 'b, 'c, 'c) format4

open struct
  let[@compared] compared_format (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : string =
    format.Mlc_types.text

  let[@hashed] hashed_format (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : string =
    format.Mlc_types.text
end

let string_of_format (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) : string = format.Mlc_types.text

let format_of_string (format : ('a, 'b, 'c, 'd, 'e, 'f) format6) :
    ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  format

let ( ^^ ) (first : ('a, 'b, 'c, 'd, 'e, 'f) format6) (second : ('f, 'b, 'c, 'e, 'g, 'h) format6) :
    ('a, 'b, 'c, 'd, 'g, 'h) format6 =
  let open Mlc_types in
  let print continue =
    first.print (fun emit_first ->
        second.print (fun emit_second -> continue (fun sink -> emit_first sink; emit_second sink)))
  in
  let read_both read_first read_second scanner device =
    let pass_first = read_first scanner device in
    let pass_second = read_second scanner device in
    fun receiver -> pass_second (pass_first receiver)
  in
  let scan continue =
    first.scan (fun read_first ->
        second.scan (fun read_second -> continue (read_both read_first read_second)))
  in
  { text = first.text ^ "%," ^ second.text; source = Joined (first.source, second.source); print;
    scan }
