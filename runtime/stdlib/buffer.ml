(* Strings that grow at the end. *)

module Mlc_representation = struct
  (* These have OCaml's fields, for Marshal. *)
  type room = { store : bytes; capacity : int }
  type t = { mutable room : room; mutable used : int; first_store : bytes } [@@abstract]
end

open Mlc_representation

type t = Mlc_representation.t

let create (capacity : int) : t =
  let capacity = max 1 (min capacity Sys.max_string_length) in
  let store = Bytes.create capacity in
  { room = { store; capacity }; used = 0; first_store = store }

let length (buffer : t) : int = buffer.used
let to_bytes (buffer : t) : bytes = Bytes.sub buffer.room.store 0 buffer.used
let contents (buffer : t) : string = Bytes.unsafe_to_string (to_bytes buffer)

let sub (buffer : t) (start : int) (count : int) : string =
  if Mlc_slice.fits start count buffer.used then Bytes.sub_string buffer.room.store start count
  else invalid_arg "Buffer.sub"

let blit (buffer : t) (from : int) (target : bytes) (start : int) (count : int) : unit =
  if Mlc_slice.fits from count buffer.used && Mlc_slice.fits start count (Bytes.length target) then
    Mlc_racy.blit buffer.room.store from target start count
  else invalid_arg "Buffer.blit"

let nth (buffer : t) (index : int) : char =
  if index < 0 || index >= buffer.used then invalid_arg "Buffer.nth"
  else Mlc_racy.get_byte buffer.room.store index

let output_buffer (channel : out_channel) (buffer : t) : unit =
  output channel buffer.room.store 0 buffer.used

let clear (buffer : t) : unit = buffer.used <- 0

let reset (buffer : t) : unit =
  buffer.used <- 0;
  buffer.room <- { store = buffer.first_store; capacity = Bytes.length buffer.first_store }

let truncate (buffer : t) (count : int) : unit =
  if count < 0 || count > buffer.used then invalid_arg "Buffer.truncate" else buffer.used <- count

(* ---- Appending ---- *)

open struct
  let[@inline never] grow (buffer : t) (extra : int) : unit =
    let larger = Bytes.create (max (buffer.used + extra) (2 * buffer.room.capacity)) in
    Mlc_racy.blit buffer.room.store 0 larger 0 buffer.used;
    buffer.room <- { store = larger; capacity = Bytes.length larger }

  (* Lengthens the buffer by [count] bytes, which the caller fills, and returns where they start.
     This may replace the store. *)
  let[@inline] claim (buffer : t) (count : int) : int =
    let start = buffer.used in
    if start + count > buffer.room.capacity then grow buffer count;
    buffer.used <- start + count;
    start

  let unsafe_add (buffer : t) (source : bytes) (from : int) (count : int) : unit =
    let start = claim buffer count in
    Mlc_racy.blit source from buffer.room.store start count

  let add_encoded (buffer : t) (width : int) (write : bytes -> int -> 'a -> 'b) (value : 'a) : unit
      =
    let start = claim buffer width in
    ignore (write buffer.room.store start value)
end

let[@inline] add_char (buffer : t) (c : char) : unit =
  let index = claim buffer 1 in
  Mlc_racy.set_byte buffer.room.store index c

let add_bytes (buffer : t) (text : bytes) : unit = unsafe_add buffer text 0 (Bytes.length text)
let add_string (buffer : t) (text : string) : unit = add_bytes buffer (Bytes.unsafe_of_string text)
let add_buffer (buffer : t) (source : t) : unit = unsafe_add buffer source.room.store 0 source.used

let add_subbytes (buffer : t) (text : bytes) (start : int) (count : int) : unit =
  if Mlc_slice.fits start count (Bytes.length text) then unsafe_add buffer text start count
  else invalid_arg "Buffer.add_subbytes"

let add_substring (buffer : t) (text : string) (start : int) (count : int) : unit =
  if Mlc_slice.fits start count (String.length text) then
    unsafe_add buffer (Bytes.unsafe_of_string text) start count
  else invalid_arg "Buffer.add_substring"

(* What was read before the end of the file stays in the buffer. *)
let add_channel (buffer : t) (channel : in_channel) (count : int) : unit =
  if count < 0 || count > Sys.max_string_length then invalid_arg "Buffer.add_channel";
  let stop = buffer.used + count in
  if stop > buffer.room.capacity then grow buffer count;
  while buffer.used < stop do
    match input channel buffer.room.store buffer.used (stop - buffer.used) with
    | 0 -> raise End_of_file
    | received -> buffer.used <- buffer.used + received
  done

(* Replaces $name, $(name) and ${name}; a backslash protects a dollar sign. *)
let add_substitute (buffer : t) (lookup : string -> string) (text : string) : unit =
  let limit = String.length text in
  let rec name_end index =
    match if index < limit then text.[index] else ' ' with
    | 'a' .. 'z' | 'A' .. 'Z' | '0' .. '9' | '_' -> name_end (index + 1)
    | _ -> index
  in
  let rec bracket_end opening closing depth index =
    if index >= limit then None
    else if text.[index] = closing && depth = 0 then Some index
    else
      let change = if text.[index] = opening then 1 else if text.[index] = closing then -1 else 0 in
      bracket_end opening closing (depth + change) (index + 1)
  in
  (* The name that follows a dollar sign, and where the text resumes. *)
  let variable start =
    let bracketed opening closing =
      bracket_end opening closing 0 (start + 1)
      |> Option.map (fun stop -> (String.sub text (start + 1) (stop - start - 1), stop + 1))
    in
    match if start < limit then text.[start] else ' ' with
    | '(' -> bracketed '(' ')'
    | '{' -> bracketed '{' '}'
    | _ ->
      let stop = name_end start in
      if stop = start then None else Some (String.sub text start (stop - start), stop)
  in
  let rec from index =
    if index < limit then
      match if text.[index] = '$' then variable (index + 1) else None with
      | Some (name, next) ->
        add_string buffer (lookup name);
        from next
      | None ->
        let protects = text.[index] = '\\' && index + 1 < limit && text.[index + 1] = '$' in
        let index = if protects then index + 1 else index in
        add_char buffer text.[index];
        from (index + 1)
  in
  from 0

(* ---- Sequences, which see later changes to the buffer ---- *)

let to_seqi (buffer : t) : (int * char) Seq.t =
  let next index =
    if index < buffer.used then Some ((index, nth buffer index), index + 1) else None
  in
  Seq.unfold next 0

let to_seq (buffer : t) : char Seq.t = Seq.map snd (to_seqi buffer)
let add_seq (buffer : t) (chars : char Seq.t) : unit = Seq.iter (fun c -> add_char buffer c) chars

let of_seq (chars : char Seq.t) : t =
  let buffer = create 32 in
  add_seq buffer chars;
  buffer

(* ---- Binary integers and Unicode ---- *)

let add_uint8 (buffer : t) (n : int) : unit = add_encoded buffer 1 Bytes.set_uint8 n
let add_int8 (buffer : t) (n : int) : unit = add_encoded buffer 1 Bytes.set_int8 n
let add_uint16_le (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_uint16_le n
let add_uint16_be (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_uint16_be n
let add_uint16_ne (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_uint16_ne n
let add_int16_le (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_int16_le n
let add_int16_be (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_int16_be n
let add_int16_ne (buffer : t) (n : int) : unit = add_encoded buffer 2 Bytes.set_int16_ne n
let add_int32_le (buffer : t) (n : int32) : unit = add_encoded buffer 4 Bytes.set_int32_le n
let add_int32_be (buffer : t) (n : int32) : unit = add_encoded buffer 4 Bytes.set_int32_be n
let add_int32_ne (buffer : t) (n : int32) : unit = add_encoded buffer 4 Bytes.set_int32_ne n
let add_int64_le (buffer : t) (n : int64) : unit = add_encoded buffer 8 Bytes.set_int64_le n
let add_int64_be (buffer : t) (n : int64) : unit = add_encoded buffer 8 Bytes.set_int64_be n
let add_int64_ne (buffer : t) (n : int64) : unit = add_encoded buffer 8 Bytes.set_int64_ne n

let add_utf_8_uchar (buffer : t) (u : Uchar.t) : unit =
  add_encoded buffer (Uchar.utf_8_byte_length u) Bytes.set_utf_8_uchar u

let add_utf_16le_uchar (buffer : t) (u : Uchar.t) : unit =
  add_encoded buffer (Uchar.utf_16_byte_length u) Bytes.set_utf_16le_uchar u

let add_utf_16be_uchar (buffer : t) (u : Uchar.t) : unit =
  add_encoded buffer (Uchar.utf_16_byte_length u) Bytes.set_utf_16be_uchar u
