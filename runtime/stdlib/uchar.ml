(* Unicode scalar values. *)

include (
  struct
    type t = int
    type utf_decode = int

    let unsafe_of_int (code : int) : t = code
    let to_int (u : t) : int = u

    (* A decoding holds the value in bits 0 to 23, the length in 24 to 26 and validity in 27. *)
    let utf_decode (length : int) (u : t) : utf_decode = (1 lsl 27) lor (length lsl 24) lor u
    let utf_decode_invalid (length : int) : utf_decode = (length lsl 24) lor 0xFFFD
    let utf_decode_is_valid (decoding : utf_decode) : bool = decoding lsr 27 = 1
    let utf_decode_length (decoding : utf_decode) : int = (decoding lsr 24) land 7
    let utf_decode_uchar (decoding : utf_decode) : t = decoding land 0xFFFFFF
  end :
    sig
      type t [@@immediate]
      type utf_decode [@@immediate]

      val unsafe_of_int : int -> t
      val to_int : t -> int
      val utf_decode : int -> t -> utf_decode
      val utf_decode_invalid : int -> utf_decode
      val utf_decode_is_valid : utf_decode -> bool
      val utf_decode_length : utf_decode -> int
      val utf_decode_uchar : utf_decode -> t
    end)

open struct
  let before_surrogates : int = 0xD7FF
  let after_surrogates : int = 0xE000

  let rec hexadecimal ~(digits : int) (n : int) : string =
    if n = 0 && digits <= 0 then ""
    else
      let digit = n land 15 in
      hexadecimal ~digits:(digits - 1) (n lsr 4)
      ^ Char.escaped (Char.unsafe_chr (digit + if digit < 10 then 48 else 55))
end

let min : t = unsafe_of_int 0
let max : t = unsafe_of_int 0x10FFFF
let bom : t = unsafe_of_int 0xFEFF
let rep : t = unsafe_of_int 0xFFFD

let succ (u : t) : t =
  if u = max then invalid_arg "U+10FFFF has no successor"
  else unsafe_of_int (if to_int u = before_surrogates then after_surrogates else to_int u + 1)

let pred (u : t) : t =
  if u = min then invalid_arg "U+0000 has no predecessor"
  else unsafe_of_int (if to_int u = after_surrogates then before_surrogates else to_int u - 1)

let is_valid (code : int) : bool =
  (0 <= code && code <= before_surrogates) || (after_surrogates <= code && code <= to_int max)

let of_int (code : int) : t =
  if is_valid code then unsafe_of_int code
  else invalid_arg (hexadecimal ~digits:1 code ^ " is not a Unicode scalar value")

let is_char (u : t) : bool = to_int u < 256
let of_char (c : char) : t = unsafe_of_int (Char.code c)
let unsafe_to_char (u : t) : char = Char.unsafe_chr (to_int u)

let to_char (u : t) : char =
  if is_char u then unsafe_to_char u
  else invalid_arg ("U+" ^ hexadecimal ~digits:4 (to_int u) ^ " is not a latin1 character")

let equal (a : t) (b : t) : bool = a = b
let compare (a : t) (b : t) : int = compare a b
let seeded_hash (seed : int) (u : t) : int = Mlc_hash.seeded seed u
let hash (u : t) : int = Mlc_hash.seeded 0 u

let utf_8_byte_length (u : t) : int =
  let code = to_int u in
  if code < 0x80 then 1 else if code < 0x800 then 2 else if code < 0x10000 then 3 else 4

let utf_16_byte_length (u : t) : int = if to_int u < 0x10000 then 2 else 4
