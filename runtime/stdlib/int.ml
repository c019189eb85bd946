(* 63-bit integers. *)

type t = int

let zero : int = 0
let one : int = 1
let minus_one : int = -1
let max_int : int = max_int
let min_int : int = min_int

external neg : int -> int = "%neg"
external add : int -> int -> int = "%add"
external sub : int -> int -> int = "%sub"
external mul : int -> int -> int = "%mul"
external div : int -> int -> int = "%div"
external rem : int -> int -> int = "%rem"
external logand : int -> int -> int = "%and"
external logor : int -> int -> int = "%or"
external logxor : int -> int -> int = "%xor"
external shift_left : int -> int -> int = "%shift_left"
external shift_right : int -> int -> int = "%shift_right"
external shift_right_logical : int -> int -> int = "%shift_right_logical"
external equal : int -> int -> bool = "%equal"
external compare : int -> int -> int = "%compare"
external to_float : int -> float = "%convert"
external of_float : float -> int = "%convert"

let succ (n : int) : int = n + 1
let pred (n : int) : int = n - 1
let abs (n : int) : int = abs n
let lognot (n : int) : int = lnot n
let min (a : int) (b : int) : int = min a b
let max (a : int) (b : int) : int = max a b
let to_string (n : int) : string = string_of_int n
let seeded_hash (seed : int) (n : int) : int = Mlc_hash.seeded seed n
let hash (n : int) : int = Mlc_hash.seeded 0 n
