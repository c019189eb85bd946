(* Formatted input. Mlc_scan does the reading. *)

exception Scan_failure = Mlc_scan.Scan_failure

module Scanning = struct
  open struct
    external create : int -> bytes = "%array_create"
    external length : bytes -> int = "%array_length"
    external set : bytes -> int -> char -> unit = "%array_unsafe_set"
    external as_bytes : string -> bytes = "%identity"

    (* OCaml's, so that a program that also reads the channel itself finds the same text there. *)
    let window_size : int = 1024

    let of_channel (name : string) (channel : in_channel) : Mlc_types.scanner =
      let refill window = input channel window 0 window_size in
      Mlc_scan.make name (create window_size) 0 refill (fun () -> close_in channel)

    let of_file (path : string) : Mlc_types.scanner =
      let channel = open_in path in
      let refill window =
        match input channel window 0 window_size with 0 -> close_in channel; 0 | count -> count
      in
      Mlc_scan.make path (create window_size) 0 refill (fun () -> close_in channel)
  end

  type file_name = string

  let from_channel (channel : in_channel) : Mlc_types.scanner =
    of_channel "unnamed Stdlib input channel" channel

  type in_channel = Mlc_types.scanner
  type scanbuf = in_channel

  let stdin : in_channel = of_channel "-" stdin
  let open_in (path : file_name) : in_channel = if path = "-" then stdin else of_file path
  let open_in_bin (path : file_name) : in_channel = open_in path
  let from_file (path : file_name) : in_channel = open_in path
  let from_file_bin (path : file_name) : in_channel = open_in path

  let from_string (text : string) : in_channel =
    let window = as_bytes text in
    let name = "unnamed character string" in
    let source = Mlc_scan.make name window (length window) (fun _ -> 0) ignore in
    source.is_exhausted <- true;
    source

  let from_function (next : unit -> char) : in_channel =
    let refill window =
      match next () with char -> set window 0 char; 1 | exception End_of_file -> 0
    in
    Mlc_scan.make "unnamed function" (create 1) 0 refill ignore

  let close_in (source : in_channel) : unit = source.close ()
  let end_of_input (source : in_channel) : bool = not (Mlc_scan.has_more source)

  let beginning_of_input (source : in_channel) : bool =
    source.chars_before + Mlc_scan.seen source = 0

  let name_of_input (source : in_channel) : string = source.name
end

type ('a, 'b, 'c, 'd) scanner = ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd, 'd) format6 -> 'c

type ('a, 'b, 'c, 'd) scanner_opt =
  ('a, Scanning.in_channel, 'b, 'c, 'a -> 'd option, 'd) format6 -> 'c

open struct
  type source = Scanning.in_channel
  type ('a, 'b, 'c, 'd, 'result) reading = ('a, source, 'b, 'c, 'a -> 'result, 'd) format6

  let[@inline never] with_position (source : source) (failure : exn) : exn =
    match failure with
    | Scan_failure cause | Failure cause ->
        let position = string_of_int (Mlc_scan.chars_read source) in
        Scan_failure ("scanf: bad input at char number " ^ position ^ ": " ^ cause)
    | other -> other

  let[@inline never] misused (cause : string) (format : string) : 'a =
    Mlc_format.string (cause ^ " in format ");
    Mlc_format.padded_string "S" 0 format;
    invalid_arg (Mlc_format.take ())

  (* An exception from the receiver itself is no failure to scan. *)
  let[@inline] run (source : source) (on_failure : source -> exn -> 'result)
      (on_success : 'd -> 'result) (format : ('a, 'b, 'c, 'd, 'result) reading) : 'c =
    format.scan (fun read receiver ->
        match read source source with
        | pass_to -> on_success (pass_to receiver)
        | exception ((Scan_failure _ | Failure _ | End_of_file) as failure) ->
            on_failure source failure
        | exception Invalid_argument cause -> misused cause format.text)
end

let[@inline] kscanf (source : source) (on_failure : source -> exn -> 'd)
    (format : ('a, 'b, 'c, 'd, 'd) reading) : 'c =
  run source on_failure (fun result -> result) format

let[@inline] bscanf (source : source) (format : ('a, 'b, 'c, 'd, 'd) reading) : 'c =
  kscanf source (fun source failure -> raise (with_position source failure)) format

let[@inline] bscanf_opt (source : source) (format : ('a, 'b, 'c, 'd, 'd option) reading) : 'c =
  run source (fun _ _ -> None) (fun result -> Some result) format

let[@inline] scanf (format : ('a, 'b, 'c, 'd, 'd) reading) : 'c = bscanf Scanning.stdin format

let[@inline] scanf_opt (format : ('a, 'b, 'c, 'd, 'd option) reading) : 'c =
  bscanf_opt Scanning.stdin format

let[@inline] sscanf (text : string) (format : ('a, 'b, 'c, 'd, 'd) reading) : 'c =
  bscanf (Scanning.from_string text) format

let[@inline] sscanf_opt (text : string) (format : ('a, 'b, 'c, 'd, 'd option) reading) : 'c =
  bscanf_opt (Scanning.from_string text) format

let ksscanf (text : string) (on_failure : source -> exn -> 'd)
    (format : ('a, 'b, 'c, 'd, 'd) reading) : 'c =
  kscanf (Scanning.from_string text) on_failure format

let bscanf_format (source : source) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6)
    (receiver : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> 'g) : 'g =
  receiver (Mlc_format_value.scan_like source model)

let sscanf_format (text : string) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6)
    (receiver : ('a, 'b, 'c, 'd, 'e, 'f) format6 -> 'g) : 'g =
  bscanf_format (Scanning.from_string text) model receiver

let format_from_string (text : string) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6) :
    ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  sscanf_format ("\"" ^ String.escaped text ^ "\"") model (fun format -> format)

let unescaped (text : string) : string = sscanf ("\"" ^ text ^ "\"") "%S%!" (fun string -> string)
