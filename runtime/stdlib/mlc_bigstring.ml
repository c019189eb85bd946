(* Bigarrays of bytes: reading and writing them on channels, and their words at any index. *)

open Mlc_bigarray

open struct
  external read : in_channel -> block -> int -> int -> int = "mlc_value_bigarray_input"
  external write : out_channel -> block -> int -> int -> bool = "mlc_value_bigarray_output"
  external check_index : int -> int -> unit = "%check_index"
  external get16 : block -> int -> int64 = "%bigstring_get16"
  external get32 : block -> int -> int64 = "%bigstring_get32"
  external get64 : block -> int -> int64 = "%bigstring_get64"
  external set16 : block -> int -> int64 -> unit = "%bigstring_set16"
  external set32 : block -> int -> int64 -> unit = "%bigstring_set32"
  external set64 : block -> int -> int64 -> unit = "%bigstring_set64"

  let[@inline] check (array : ('a, 'e, 'l) t) (index : int) ~(bytes : int) : unit =
    check_index index (Int.max 0 (dimension array 0 - bytes + 1))
end

let check_range (caller : string) (array : ('a, 'e, 'l) t) (start : int) (length : int) : unit =
  if not (Mlc_slice.fits start length (dimension array 0)) then invalid_arg caller

let input (channel : in_channel) (array : ('a, 'e, 'l) t) (start : int) (length : int) : int =
  Mlc_io.checked (Mlc_io.patiently (fun () -> read channel (block array) start length))

let output (channel : out_channel) (array : ('a, 'e, 'l) t) (start : int) (length : int) : unit =
  Mlc_io.check (write channel (block array) start length)

let[@inline] unsafe_get16 (array : ('a, 'e, 'l) t) (index : int) : int =
  Int64.to_int (get16 (block array) index)

let[@inline] unsafe_set16 (array : ('a, 'e, 'l) t) (index : int) (word : int) : unit =
  set16 (block array) index (Int64.of_int word)

let[@inline] unsafe_get32 (array : ('a, 'e, 'l) t) (index : int) : int32 =
  Int64.to_int32 (get32 (block array) index)

let[@inline] unsafe_set32 (array : ('a, 'e, 'l) t) (index : int) (word : int32) : unit =
  set32 (block array) index (Int64.of_int32 word)

let[@inline] unsafe_get64 (array : ('a, 'e, 'l) t) (index : int) : int64 =
  get64 (block array) index

let[@inline] unsafe_set64 (array : ('a, 'e, 'l) t) (index : int) (word : int64) : unit =
  set64 (block array) index word

let[@inline] get16 (array : ('a, 'e, 'l) t) (index : int) : int =
  check array index ~bytes:2; unsafe_get16 array index

let[@inline] set16 (array : ('a, 'e, 'l) t) (index : int) (word : int) : unit =
  check array index ~bytes:2; unsafe_set16 array index word

let[@inline] get32 (array : ('a, 'e, 'l) t) (index : int) : int32 =
  check array index ~bytes:4; unsafe_get32 array index

let[@inline] set32 (array : ('a, 'e, 'l) t) (index : int) (word : int32) : unit =
  check array index ~bytes:4; unsafe_set32 array index word

let[@inline] get64 (array : ('a, 'e, 'l) t) (index : int) : int64 =
  check array index ~bytes:8; unsafe_get64 array index

let[@inline] set64 (array : ('a, 'e, 'l) t) (index : int) (word : int64) : unit =
  check array index ~bytes:8; unsafe_set64 array index word
