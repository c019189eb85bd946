(* The part of Bytes that decodes and encodes UTF-8 and UTF-16. *)

open struct
  external length : bytes -> int = "%array_length"

  let decoded (width : int) (code : int) : Uchar.utf_decode =
    Uchar.utf_decode width (Uchar.unsafe_of_int code)

  let check_index (text : bytes) (index : int) : unit =
    if index < 0 || index >= length text then invalid_arg "index out of bounds"

  let all_valid (decode : bytes -> int -> Uchar.utf_decode) (text : bytes) : bool =
    let rec from index =
      index >= length text
      ||
      let result = decode text index in
      Uchar.utf_decode_is_valid result && from (index + Uchar.utf_decode_length result)
    in
    from 0

  let get_utf_16 (get_unit : bytes -> int -> int) (text : bytes) (index : int) : Uchar.utf_decode =
    check_index text index;
    let available = length text - index in
    if available < 2 then Uchar.utf_decode_invalid available
    else
      let high = get_unit text index in
      if high < 0xD800 || high > 0xDFFF then decoded 2 high
      else if high >= 0xDC00 then Uchar.utf_decode_invalid 2
      else if available < 4 then Uchar.utf_decode_invalid available
      else
        let low = get_unit text (index + 2) in
        if low land 0xFC00 <> 0xDC00 then Uchar.utf_decode_invalid 2
        else decoded 4 (0x10000 + ((high land 0x3FF) lsl 10) + (low land 0x3FF))

  let set_utf_16 (set_unit : bytes -> int -> int -> unit) (text : bytes) (index : int) (u : Uchar.t)
      : int =
    check_index text index;
    let code = Uchar.to_int u and width = Uchar.utf_16_byte_length u in
    if index + width > length text then 0
    else (
      if width = 2 then set_unit text index code
      else (
        set_unit text index (0xD800 + ((code - 0x10000) lsr 10));
        set_unit text (index + 2) (0xDC00 + (code land 0x3FF)));
      width)
end

(* An invalid sequence is as long as its longest prefix that could have begun a valid one. *)
open struct
  let get_sequence (text : bytes) (index : int) (lead : int) : Uchar.utf_decode =
    (* The six bits of a later byte, or else -1. *)
    let[@inline] bits (offset : int) ~(low : int) ~(high : int) : int =
      let byte =
        if index + offset < length text then Mlc_binary.get_uint8 text (index + offset) else 0
      in
      if byte < low || byte > high then -1 else byte land 0x3F
    in
    (* The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF. *)
    let low = match lead with 0xE0 -> 0xA0 | 0xF0 -> 0x90 | _ -> 0x80 in
    let high = match lead with 0xED -> 0x9F | 0xF4 -> 0x8F | _ -> 0xBF in
    let second = bits 1 ~low ~high in
    if lead < 0xC2 || lead > 0xF4 || second < 0 then Uchar.utf_decode_invalid 1
    else if lead < 0xE0 then decoded 2 (((lead land 0x1F) lsl 6) lor second)
    else
      let third = bits 2 ~low:0x80 ~high:0xBF in
      let code = ((lead land 0xF) lsl 12) lor (second lsl 6) lor third in
      if third < 0 then Uchar.utf_decode_invalid 2
      else if lead < 0xF0 then decoded 3 code
      else
        let fourth = bits 3 ~low:0x80 ~high:0xBF in
        if fourth < 0 then Uchar.utf_decode_invalid 3 else decoded 4 ((code lsl 6) lor fourth)
end

let[@inline] get_utf_8_uchar (text : bytes) (index : int) : Uchar.utf_decode =
  let lead = Mlc_binary.get_uint8 text index in
  if lead < 0x80 then decoded 1 lead else get_sequence text index lead

let set_utf_8_uchar (text : bytes) (index : int) (u : Uchar.t) : int =
  let code = Uchar.to_int u and width = Uchar.utf_8_byte_length u in
  if width > 1 && index + width > length text then 0
  else
    let bits offset = code lsr (6 * (width - 1 - offset)) in
    Mlc_binary.set_uint8 text index (if width = 1 then code else (0xFF00 lsr width) lor bits 0);
    for offset = 1 to width - 1 do
      Mlc_binary.set_uint8 text (index + offset) (0x80 lor (bits offset land 0x3F))
    done;
    width

let get_utf_16be_uchar (text : bytes) (index : int) : Uchar.utf_decode =
  get_utf_16 Mlc_binary.get_uint16_be text index

let get_utf_16le_uchar (text : bytes) (index : int) : Uchar.utf_decode =
  get_utf_16 Mlc_binary.get_uint16_le text index

let set_utf_16be_uchar (text : bytes) (index : int) (u : Uchar.t) : int =
  set_utf_16 Mlc_binary.set_uint16_be text index u

let set_utf_16le_uchar (text : bytes) (index : int) (u : Uchar.t) : int =
  set_utf_16 Mlc_binary.set_uint16_le text index u

let is_valid_utf_8 (text : bytes) : bool =
  let[@inline] starts_eight_ascii (index : int) : bool =
    index <= length text - 8
    && Int64.logand (Mlc_binary.get_int64_le text index) 0x8080_8080_8080_8080L = 0L
  in
  let rec from (index : int) : bool =
    if index >= length text then true
    else if Mlc_binary.get_uint8 text index < 0x80 then
      if starts_eight_ascii index then from (index + 8) else from (index + 1)
    else
      let result = get_utf_8_uchar text index in
      Uchar.utf_decode_is_valid result && from (index + Uchar.utf_decode_length result)
  in
  from 0

let is_valid_utf_16be (text : bytes) : bool = all_valid get_utf_16be_uchar text
let is_valid_utf_16le (text : bytes) : bool = all_valid get_utf_16le_uchar text
