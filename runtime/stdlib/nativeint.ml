(* Integers of the machine's word size. *)

type t = nativeint

include Mlc_integer.Make (struct
  type t = nativeint

  let bits : int = 64
  let parse_failure : string = "Nativeint.of_string"
end)

let zero : nativeint = 0n
let one : nativeint = 1n
let minus_one : nativeint = -1n
let max_int : nativeint = 9223372036854775807n
let min_int : nativeint = -9223372036854775808n

external of_int32 : int32 -> nativeint = "%convert"
external to_int32 : nativeint -> int32 = "%convert"

let size : int = 64
