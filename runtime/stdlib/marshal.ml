(* Values as bytes, in OCaml's format. runtime/marshal/ reads and writes it. *)

type extern_flags = No_sharing | Closures | Compat_32

open struct
  external take : unit -> bytes = "mlc_text_take"
  external move_to : bytes -> int -> int -> bool = "mlc_marshal_move"
  external position : extern_flags -> int = "%identity"

  (* OCaml's own compiler passes a fourth constructor, which asks for compression. *)
  let rec bits (flags : extern_flags list) : int =
    match flags with [] -> 0 | flag :: others -> (1 lsl position flag) lor bits others

  let uncompressed_bits (flags : extern_flags list) : int = bits flags land 7
end

let to_channel (out : out_channel) (value : 'a) (flags : extern_flags list) : unit =
  Mlc_marshal.output out value (bits flags)

let to_bytes (value : 'a) (flags : extern_flags list) : bytes =
  ignore (Mlc_marshal.encode value (bits flags));
  take ()

let to_string (value : 'a) (flags : extern_flags list) : string =
  Bytes.unsafe_to_string (to_bytes value flags)

let to_buffer (target : bytes) (start : int) (room : int) (value : 'a) (flags : extern_flags list) :
    int =
  if not (Mlc_slice.fits start room (Bytes.length target)) then
    invalid_arg "Marshal.to_buffer: substring out of bounds";
  let length = Mlc_marshal.encode value (uncompressed_bits flags) in
  if move_to target start room then length else failwith "Marshal.to_buffer: buffer overflow"

let from_channel (source : in_channel) : 'a = input_value source
let header_size : int = 16

open struct
  let checked_length (caller : string) (source : bytes) (start : int) : int =
    if not (Mlc_slice.fits start header_size (Bytes.length source)) then invalid_arg caller;
    let length = Mlc_marshal.total_length source start in
    if length < 0 then Mlc_marshal.fail "Marshal.data_size" else length
end

let total_size (source : bytes) (start : int) : int =
  checked_length "Marshal.data_size" source start

let data_size (source : bytes) (start : int) : int = total_size source start - header_size

let from_bytes (source : bytes) (start : int) : 'a =
  if checked_length "Marshal.from_bytes" source start > Bytes.length source - start then
    invalid_arg "Marshal.from_bytes";
  Mlc_marshal.decode "input_val_from_string" source start

let from_string (source : string) (start : int) : 'a =
  from_bytes (Bytes.unsafe_of_string source) start
