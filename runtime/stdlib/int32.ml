(* 32-bit integers. *)

type t = int32

include Mlc_integer.Make (struct
  type t = int32

  let bits : int = 32
  let parse_failure : string = "Int32.of_string"
end)

let zero : int32 = 0l
let one : int32 = 1l
let minus_one : int32 = -1l
let max_int : int32 = 2147483647l
let min_int : int32 = -2147483648l

external bits_of_float : float -> int32 = "%bits"
external float_of_bits : int32 -> float = "%bits"
