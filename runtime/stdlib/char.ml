(* Bytes, read as ASCII characters. *)

type t = char

external code : char -> int = "%convert"
external unsafe_chr : int -> char = "%convert"

let chr (code : int) : char =
  if code land 0xFF = code then unsafe_chr code else invalid_arg "Char.chr"

let lowercase_ascii (c : char) : char = if 'A' <= c && c <= 'Z' then unsafe_chr (code c + 32) else c
let uppercase_ascii (c : char) : char = if 'a' <= c && c <= 'z' then unsafe_chr (code c - 32) else c

let escaped (c : char) : string = Mlc_escape.char_literal c

let compare (a : t) (b : t) : int = code a - code b
let equal (a : t) (b : t) : bool = a = b
let seeded_hash (seed : int) (c : t) : int = Mlc_hash.seeded seed c
let hash (c : t) : int = Mlc_hash.seeded 0 c
