(* The part of Bytes that reads and writes binary integers. Every target is little-endian. *)

open struct
  external length : bytes -> int = "%array_length"
  external unsafe_get : bytes -> int -> char = "%array_unsafe_get"
  external unsafe_set : bytes -> int -> char -> unit = "%array_unsafe_set"
  external of_char : char -> int = "%convert"
  external to_char : int -> char = "%convert"

  (* The weight, in bits, of the byte at [offset] in an integer of [width] bytes. *)
  let shift ~(big_endian : bool) (width : int) (offset : int) : int =
    8 * if big_endian then width - 1 - offset else offset

  let check (text : bytes) (index : int) (width : int) : unit =
    if index < 0 || index > length text - width then invalid_arg "index out of bounds"

  (* With no loop, each offset is a constant, and the bytes become one access. *)
  let[@inline] load ~(big_endian : bool) (width : int) (text : bytes) (index : int) : int64 =
    let[@inline] one (offset : int) : int64 =
      if offset >= width then 0L
      else
        let byte = Int64.of_int (of_char (unsafe_get text (index + offset))) in
        Int64.shift_left byte (shift ~big_endian width offset)
    in
    let[@inline] two (offset : int) : int64 = Int64.logor (one offset) (one (offset + 1)) in
    Int64.logor (Int64.logor (two 0) (two 2)) (Int64.logor (two 4) (two 6))

  let[@inline] store ~(big_endian : bool) (width : int) (text : bytes) (index : int) (bits : int64)
      : unit =
    let[@inline] one (offset : int) : unit =
      if offset < width then
        let byte = Int64.to_int (Int64.shift_right bits (shift ~big_endian width offset)) in
        unsafe_set text (index + offset) (to_char (byte land 0xFF))
    in
    one 0; one 1; one 2; one 3; one 4; one 5; one 6; one 7

  let[@inline] read ~(big_endian : bool) (width : int) (text : bytes) (index : int) : int64 =
    check text index width;
    load ~big_endian width text index

  let[@inline] write ~(big_endian : bool) (width : int) (text : bytes) (index : int) (bits : int64)
      : unit =
    check text index width;
    store ~big_endian width text index bits

  let signed ~(sign_bit : int) (unsigned : int) : int = (unsigned lxor sign_bit) - sign_bit
end

let get_uint8 (text : bytes) (index : int) : int =
  Int64.to_int (read ~big_endian:false 1 text index)

let get_int8 (text : bytes) (index : int) : int = signed ~sign_bit:0x80 (get_uint8 text index)

let get_uint16_le (text : bytes) (index : int) : int =
  Int64.to_int (read ~big_endian:false 2 text index)

let get_uint16_be (text : bytes) (index : int) : int =
  Int64.to_int (read ~big_endian:true 2 text index)

let get_uint16_ne (text : bytes) (index : int) : int = get_uint16_le text index

let get_int16_le (text : bytes) (index : int) : int =
  signed ~sign_bit:0x8000 (get_uint16_le text index)

let get_int16_be (text : bytes) (index : int) : int =
  signed ~sign_bit:0x8000 (get_uint16_be text index)

let get_int16_ne (text : bytes) (index : int) : int = get_int16_le text index

let get_int32_le (text : bytes) (index : int) : int32 =
  Int64.to_int32 (read ~big_endian:false 4 text index)

let get_int32_be (text : bytes) (index : int) : int32 =
  Int64.to_int32 (read ~big_endian:true 4 text index)

let get_int32_ne (text : bytes) (index : int) : int32 = get_int32_le text index
let get_int64_le (text : bytes) (index : int) : int64 = read ~big_endian:false 8 text index
let get_int64_be (text : bytes) (index : int) : int64 = read ~big_endian:true 8 text index
let get_int64_ne (text : bytes) (index : int) : int64 = get_int64_le text index

let set_int8 (text : bytes) (index : int) (n : int) : unit =
  write ~big_endian:false 1 text index (Int64.of_int n)

let set_uint8 (text : bytes) (index : int) (n : int) : unit = set_int8 text index n

let set_int16_le (text : bytes) (index : int) (n : int) : unit =
  write ~big_endian:false 2 text index (Int64.of_int n)

let set_int16_be (text : bytes) (index : int) (n : int) : unit =
  write ~big_endian:true 2 text index (Int64.of_int n)

let set_int16_ne (text : bytes) (index : int) (n : int) : unit = set_int16_le text index n
let set_uint16_le (text : bytes) (index : int) (n : int) : unit = set_int16_le text index n
let set_uint16_be (text : bytes) (index : int) (n : int) : unit = set_int16_be text index n
let set_uint16_ne (text : bytes) (index : int) (n : int) : unit = set_uint16_le text index n

let set_int32_le (text : bytes) (index : int) (n : int32) : unit =
  write ~big_endian:false 4 text index (Int64.of_int32 n)

let set_int32_be (text : bytes) (index : int) (n : int32) : unit =
  write ~big_endian:true 4 text index (Int64.of_int32 n)

let set_int32_ne (text : bytes) (index : int) (n : int32) : unit = set_int32_le text index n

let set_int64_le (text : bytes) (index : int) (n : int64) : unit =
  write ~big_endian:false 8 text index n

let set_int64_be (text : bytes) (index : int) (n : int64) : unit =
  write ~big_endian:true 8 text index n

let set_int64_ne (text : bytes) (index : int) (n : int64) : unit = set_int64_le text index n

(* For the primitives that check no index. *)
module Mlc_unchecked = struct
  let get16 (text : bytes) (index : int) : int = Int64.to_int (load ~big_endian:false 2 text index)
  let get32 (text : bytes) (index : int) : int32 = Int64.to_int32 (load ~big_endian:false 4 text index)
  let get64 (text : bytes) (index : int) : int64 = load ~big_endian:false 8 text index

  let set16 (text : bytes) (index : int) (n : int) : unit =
    store ~big_endian:false 2 text index (Int64.of_int n)

  let set32 (text : bytes) (index : int) (n : int32) : unit =
    store ~big_endian:false 4 text index (Int64.of_int32 n)

  let set64 (text : bytes) (index : int) (n : int64) : unit = store ~big_endian:false 8 text index n
end
