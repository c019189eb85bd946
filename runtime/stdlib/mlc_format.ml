(* What the printing half of a format string calls; src/typing/format/ makes the calls.

   Each conversion appends to the runtime's one pending text. Whoever runs a format supplies a sink,
   and takes the text at the end, and also before any of the program's own code runs. A style is a
   conversion's flags and letter, such as "-.f"; after it come the width and the precision. *)

open Mlc_types

external char : char -> unit = "mlc_text_char"
external string : string -> unit = "mlc_text_string"
external decimal : int -> unit = "mlc_text_decimal"
external quoted_char : char -> unit = "mlc_text_quoted_char"
external padded_string : string -> int -> string -> unit = "mlc_text_padded_string"
external int : string -> int -> int -> int -> unit = "mlc_text_int"
external int32 : string -> int -> int -> int32 -> unit = "mlc_text_int32"
external int64 : string -> int -> int -> int64 -> unit = "mlc_text_int64"
external nativeint : string -> int -> int -> nativeint -> unit = "mlc_text_nativeint"
external float : string -> int -> int -> float -> unit = "mlc_text_float"
external is_pending : unit -> bool = "mlc_text_is_pending"
external take : unit -> string = "mlc_text_take"
external send : out_channel -> bool = "mlc_text_send"

let bool (style : string) (width : int) (truth : bool) : unit =
  padded_string style width (string_of_bool truth)

(* Appends the result of the program's own code, which must not find any text pending. *)
let insert (printer : unit -> string) : unit =
  let before = take () in
  let result = printer () in
  string before;
  string result

(* Follows each piece of text, since Format gives its device one at a time. *)
let end_piece (sink : ('device, 'result) sink) : unit = sink.end_piece ()

let call (sink : ('device, 'result) sink) (printer : 'device -> 'result) : unit = sink.call printer

let call_with (sink : ('device, 'result) sink) (printer : 'device -> 'a -> 'result) (value : 'a) :
    unit =
  sink.call (fun device -> printer device value)

(* [text] is how the directive was written, which is all that Printf makes of it. *)
let direct (sink : ('device, 'result) sink) (text : string) (directive : directive) : unit =
  sink.direct text directive

let flush (sink : ('device, 'result) sink) : unit = sink.direct "" Flush_device

(* Stands for a conversion that only scanning has. *)
let refuse (sink : ('device, 'result) sink) (letter : char) (_ : 'a) : unit =
  sink.call (fun _ -> string "Printf: bad conversion %"; char letter; invalid_arg (take ()))

(* Gives the argument of [%{ %}] the type of the format between the braces. *)
let format_like (_ : 'format) (_ : 'format) : unit = ()

(* The scanning half of a format whose type rules scanning out. *)
let cannot_scan (_ : 'read -> 'result) : 'result = invalid_arg "Scanf: a format made for printing"
