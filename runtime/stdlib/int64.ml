(* 64-bit integers. *)

type t = int64

include Mlc_integer.Make (struct
  type t = int64

  let bits : int = 64
  let parse_failure : string = "Int64.of_string"
end)

let zero : int64 = 0L
let one : int64 = 1L
let minus_one : int64 = -1L
let max_int : int64 = 9223372036854775807L
let min_int : int64 = -9223372036854775808L

external of_int32 : int32 -> int64 = "%convert"
external to_int32 : int64 -> int32 = "%convert"
external of_nativeint : nativeint -> int64 = "%convert"
external to_nativeint : int64 -> nativeint = "%convert"
external bits_of_float : float -> int64 = "%bits"
external float_of_bits : int64 -> float = "%bits"
