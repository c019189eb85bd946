(* Unix.map_file. *)

open Mlc_unix
open Mlc_call

open struct
  type sizes

  external as_sizes : int array -> sizes = "%identity"
  external number_of : 'constructor -> int = "%identity"
  external file_size : file_descr -> int = "mlc_unix_file_size"
  external grow_file : file_descr -> int -> int = "mlc_unix_grow_file"

  external map : file_descr -> int -> bool -> int -> sizes -> Mlc_bigarray.block
    = "mlc_value_bigarray_map"
end

(* The dimension that varies slowest may be -1, and is then as large as the file allows. *)
let map_file (file : file_descr) (position : int) (kind : ('a, 'e) Bigarray.kind)
    (layout : 'l Bigarray.layout) (is_shared : bool) (sizes : int array) :
    ('a, 'e, 'l) Mlc_bigarray.t =
  let sizes = Array.copy sizes and origin = number_of layout in
  if Array.length sizes = 0 then invalid_arg "Unix.map_file: bad number of dimensions";
  let slowest = if origin = 0 then 0 else Array.length sizes - 1 in
  let is_open_ended = sizes.(slowest) = -1 in
  if is_open_ended then sizes.(slowest) <- 1;
  Mlc_bigarray.check_sizes "Unix.map_file" sizes;
  let bytes = Bigarray.kind_size_in_bytes kind * Mlc_bigarray.product sizes in
  let available = checked "map_file" (file_size file) - position in
  if is_open_ended then (
    if available < 0 then failwith "Unix.map_file: file position exceeds file size";
    if bytes <= 0 || available mod bytes <> 0 then
      failwith "Unix.map_file: file size doesn't match array dimensions";
    sizes.(slowest) <- available / bytes)
  else if available < bytes then check "map_file" (grow_file file (position + bytes));
  let flags = Mlc_bigarray.flags ~kind:(number_of kind) ~origin in
  let mapped = map file position is_shared flags (as_sizes sizes) in
  if Mlc_bigarray.is_failure mapped then check "map_file" (number_of mapped);
  Mlc_bigarray.of_block mapped
