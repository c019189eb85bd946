(* Output channels. *)

type t = out_channel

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

let stdout : t = stdout
let stderr : t = stderr
let open_bin (path : string) : t = open_out_bin path
let open_text (path : string) : t = open_out path

let open_gen (flags : open_flag list) (permissions : int) (path : string) : t =
  open_out_gen flags permissions path

let close (channel : t) : unit = close_out channel
let close_noerr (channel : t) : unit = close_out_noerr channel

open struct
  let using (channel : t) (use : t -> 'a) : 'a =
    Fun.protect ~finally:(fun () -> close_noerr channel) (fun () -> use channel)
end

let with_open_bin (path : string) (use : t -> 'a) : 'a = using (open_bin path) use
let with_open_text (path : string) (use : t -> 'a) : 'a = using (open_text path) use

let with_open_gen (flags : open_flag list) (permissions : int) (path : string) (use : t -> 'a) :
    'a =
  using (open_gen flags permissions path) use

let seek (channel : t) (offset : int64) : unit = LargeFile.seek_out channel offset
let pos (channel : t) : int64 = LargeFile.pos_out channel
let length (channel : t) : int64 = LargeFile.out_channel_length channel
let set_binary_mode (channel : t) (is_binary : bool) : unit = set_binary_mode_out channel is_binary
let is_binary_mode (_ : t) : bool = true

external isatty : t -> bool = "mlc_channel_is_terminal"
external is_buffered : t -> bool = "mlc_output_is_buffered"

open struct
  external change_buffering : t -> bool -> bool = "mlc_output_set_buffered"
end

let set_buffered (channel : t) (is_buffered : bool) : unit =
  Mlc_io.check (change_buffering channel is_buffered)

let output_char (channel : t) (char : char) : unit = output_char channel char
let output_byte (channel : t) (code : int) : unit = output_byte channel code
let output_string (channel : t) (text : string) : unit = output_string channel text
let output_bytes (channel : t) (bytes : bytes) : unit = output_bytes channel bytes

let output (channel : t) (bytes : bytes) (start : int) (length : int) : unit =
  output channel bytes start length

let output_substring (channel : t) (text : string) (start : int) (length : int) : unit =
  output_substring channel text start length

let output_bigarray (channel : t)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : unit =
  Mlc_bigstring.check_range "output_bigarray" array start length;
  Mlc_bigstring.output channel array start length

let flush (channel : t) : unit = flush channel
let flush_all () : unit = flush_all ()
