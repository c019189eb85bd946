(* Input channels, with options in place of End_of_file. *)

type t = in_channel

type open_flag = Stdlib.open_flag =
  | Open_rdonly
  | Open_wronly
  | Open_append
  | Open_creat
  | Open_trunc
  | Open_excl
  | Open_binary
  | Open_text
  | Open_nonblock

let stdin : t = stdin
let open_bin (path : string) : t = open_in_bin path
let open_text (path : string) : t = open_in path

let open_gen (flags : open_flag list) (permissions : int) (path : string) : t =
  open_in_gen flags permissions path

let close (channel : t) : unit = close_in channel
let close_noerr (channel : t) : unit = close_in_noerr channel

open struct
  let using (channel : t) (use : t -> 'a) : 'a =
    Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> use channel)
end

let with_open_bin (path : string) (use : t -> 'a) : 'a = using (open_bin path) use
let with_open_text (path : string) (use : t -> 'a) : 'a = using (open_text path) use

let with_open_gen (flags : open_flag list) (permissions : int) (path : string) (use : t -> 'a) :
    'a =
  using (open_gen flags permissions path) use

let seek (channel : t) (offset : int64) : unit = LargeFile.seek_in channel offset
let pos (channel : t) : int64 = LargeFile.pos_in channel
let length (channel : t) : int64 = LargeFile.in_channel_length channel
let set_binary_mode (channel : t) (is_binary : bool) : unit = set_binary_mode_in channel is_binary
let is_binary_mode (_ : t) : bool = true

external isatty : t -> bool = "mlc_channel_is_terminal"

open struct
  external read_byte : t -> int = "mlc_input_byte"
  external file_length : t -> int = "mlc_channel_length"
  external char_of_code : int -> char = "%convert"

  (* Whether a read gave a result, and did not reach the end. *)
  let succeeded (result : int) : bool =
    result >= 0 || (Mlc_io.check (Mlc_io.at_end ()); false)
end

let input_byte (channel : t) : int option =
  let byte = Mlc_io.patiently (fun () -> read_byte channel) in
  if succeeded byte then Some byte else None

let input_char (channel : t) : char option =
  let byte = Mlc_io.patiently (fun () -> read_byte channel) in
  if succeeded byte then Some (char_of_code byte) else None

let input_line (channel : t) : string option = Mlc_io.next_line channel

(* The first piece has the length that a file has left, so that its text is never copied. *)
let input_all (channel : t) : string =
  let rec read pieces size =
    let piece = Bytes.create size in
    match (Mlc_io.fill channel piece 0 ~stop:size, pieces) with
    | 0, [ whole ] -> whole
    | count, _ when count = size -> read (Bytes.unsafe_to_string piece :: pieces) 65536
    | count, _ -> Mlc_io.join (Bytes.sub_string piece 0 count :: pieces)
  in
  let left = file_length channel - pos_in channel in
  read [] (if 0 < left && left <= Sys.max_string_length then left else 65536)

let input (channel : t) (bytes : bytes) (start : int) (length : int) : int =
  input channel bytes start length

let really_input (channel : t) (bytes : bytes) (start : int) (length : int) : unit option =
  try Some (really_input channel bytes start length) with End_of_file -> None

let input_bigarray (channel : t)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : int =
  Mlc_bigstring.check_range "input_bigarray" array start length;
  Mlc_bigstring.input channel array start length

let really_input_bigarray (channel : t)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : unit option =
  Mlc_bigstring.check_range "really_input_bigarray" array start length;
  let rec from start length =
    if length = 0 then Some ()
    else
      match Mlc_bigstring.input channel array start length with
      | 0 -> None
      | count -> from (start + count) (length - count)
  in
  from start length

let really_input_string (channel : t) (length : int) : string option =
  try Some (really_input_string channel length) with End_of_file -> None

let rec fold_lines (f : 'acc -> string -> 'acc) (init : 'acc) (channel : t) : 'acc =
  match input_line channel with None -> init | Some line -> fold_lines f (f init line) channel

let input_lines (channel : t) : string list =
  List.rev (fold_lines (fun lines line -> line :: lines) [] channel)
