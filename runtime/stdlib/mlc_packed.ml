(* The tables of ocamllex and ocamlyacc: strings of 16-bit numbers, with the low byte first. The
   generators keep every index in range, so none is checked. *)

external byte_at : string -> int -> char = "%array_unsafe_get"
external code : char -> int = "%convert"
external bits_at : string -> int -> int64 = "%packed_get16"
external to_int : int64 -> int = "%convert"
external narrow : int64 -> int32 = "%convert"
external widen : int32 -> int = "%convert"
external shift_left : int32 -> int -> int32 = "%shift_left"
external shift_right : int32 -> int -> int32 = "%shift_right"

let[@inline] byte (table : string) (index : int) : int = code (byte_at table index)

let[@inline] unsigned (table : string) (index : int) : int = to_int (bits_at table index)

(* Written so that it becomes one load. *)
let[@inline] signed (table : string) (index : int) : int =
  widen (shift_right (shift_left (narrow (bits_at table index)) 16) 16)
