(* What a Bigarray is whatever its kind: OCaml's custom block, which runtime/bigarray/ makes. It
   holds the address of the elements, the rank, the kind and layout, and each dimension. *)

type block

(* No such value is ever built: an array is a block. The field keeps the three types apart when a
   function is copied for them, so that each copy knows its kind and layout. *)
type ('a, 'e, 'l) t = Mlc_never of ('a * 'e * 'l) array

external block : ('a, 'e, 'l) t -> block = "%identity"
external of_block : block -> ('a, 'e, 'l) t = "%identity"
external is_failure : block -> bool = "%obj_is_int"

open struct
  type sizes

  external word : block -> int -> int = "%bigarray_word"
  external as_sizes : int array -> sizes = "%identity"
  external new_block : int -> sizes -> block = "mlc_value_bigarray_create"
  external new_view : block -> int -> int -> sizes -> block = "mlc_value_bigarray_view"
  external copy_elements : block -> block -> unit = "mlc_value_bigarray_blit"
end

let[@inline] rank (array : ('a, 'e, 'l) t) : int = word (block array) 2
let[@inline] dimension (array : ('a, 'e, 'l) t) (axis : int) : int = word (block array) (5 + axis)

(* The position of the kind's constructor. *)
let[@inline] kind_number (array : ('a, 'e, 'l) t) : int = word (block array) 3 land 0xFF

(* The position of the layout's constructor, which is also the first index. With 0, the last index
   varies fastest in memory; with 1, the first does. *)
let[@inline] origin (array : ('a, 'e, 'l) t) : int = (word (block array) 3 lsr 8) land 1

let flags ~(kind : int) ~(origin : int) : int = kind lor (origin lsl 8)
let dimensions (array : ('a, 'e, 'l) t) : int array = Array.init (rank array) (dimension array)
let product (sizes : int array) : int = Array.fold_left ( * ) 1 sizes

let count (array : ('a, 'e, 'l) t) : int =
  let count = ref 1 in
  for axis = 0 to rank array - 1 do count := !count * dimension array axis done;
  !count

let most_dimensions : int = 16

(* Another thread must not change the sizes after their check. *)
let[@inline] snapshot (sizes : int array) : int array =
  if Mlc_shared.has_threads () then Array.copy sizes else sizes

let check_sizes (caller : string) (sizes : int array) : unit =
  if Array.length sizes > most_dimensions then invalid_arg (caller ^ ": bad number of dimensions");
  if Array.exists (fun size -> size < 0) sizes then invalid_arg (caller ^ ": negative dimension")

let create (flags : int) (sizes : int array) : ('a, 'e, 'l) t =
  let sizes = snapshot sizes in
  check_sizes "Bigarray.create" sizes;
  let made = new_block flags (as_sizes sizes) in
  if is_failure made then raise Out_of_memory else of_block made

(* The axis that is so many after the one that varies slowest. *)
let[@inline] axis_from_slowest (array : ('a, 'e, 'l) t) (step : int) : int =
  if origin array = 0 then step else rank array - 1 - step

(* How many elements come before the one at [indices]. *)
let position (array : ('a, 'e, 'l) t) (indices : int array) : int =
  let position = ref 0 in
  for step = 0 to rank array - 1 do
    let axis = axis_from_slowest array step in
    let index = Array.unsafe_get indices axis - origin array and size = dimension array axis in
    if index < 0 || index >= size then invalid_arg "index out of bounds";
    position := (!position * size) + index
  done;
  !position

(* ---- Arrays that share another's elements ---- *)

open struct
  let view (array : ('a, 'e, 'l) t) ~(origin : int) ~(first : int) (sizes : int array) :
      ('a, 'e, 'm) t =
    of_block (new_view (block array) origin first (as_sizes sizes))
end

(* Narrows the dimension that varies slowest. *)
let sub (array : ('a, 'e, 'l) t) (start : int) (length : int) : ('a, 'e, 'l) t =
  let origin = origin array and sizes = dimensions array and axis = axis_from_slowest array 0 in
  if rank array = 0 || not (Mlc_slice.fits (start - origin) length sizes.(axis)) then
    invalid_arg "Bigarray.sub: bad sub-array";
  sizes.(axis) <- 1;
  let first = (start - origin) * product sizes in
  sizes.(axis) <- length;
  view array ~origin ~first sizes

(* Fixes the indices that vary slowest. As in OCaml, the slice must have a first element. *)
let slice (array : ('a, 'e, 'l) t) (fixed : int array) : ('a, 'e, 'l) t =
  let origin = origin array and free = rank array - Array.length fixed in
  if free < 0 then invalid_arg "Bigarray.slice: too many indices";
  let others = Array.make free origin in
  let indices = if origin = 0 then Array.append fixed others else Array.append others fixed in
  let first_free = if origin = 0 then Array.length fixed else 0 in
  let sizes = Array.init free (fun axis -> dimension array (first_free + axis)) in
  view array ~origin ~first:(position array indices) sizes

let reshape (array : ('a, 'e, 'l) t) (sizes : int array) : ('a, 'e, 'l) t =
  let sizes = snapshot sizes in
  check_sizes "Bigarray.reshape" sizes;
  (* A product that wraps around must not pass for the right one. *)
  let times total size = if size > 0 && total > max_int / size then max_int else total * size in
  if Array.fold_left times 1 sizes <> count array then
    invalid_arg "Bigarray.reshape: size mismatch";
  view array ~origin:(origin array) ~first:0 sizes

let change_layout (array : ('a, 'e, 'l) t) (new_origin : int) : ('a, 'e, 'm) t =
  if new_origin = origin array then of_block (block array)
  else
    let reversed = Array.init (rank array) (fun axis -> dimension array (rank array - 1 - axis)) in
    view array ~origin:new_origin ~first:0 reversed

let blit (source : ('a, 'e, 'l) t) (target : ('a, 'e, 'l) t) : unit =
  let rec agree_from axis =
    axis = rank source || (dimension source axis = dimension target axis && agree_from (axis + 1))
  in
  if rank source = rank target && agree_from 0 then copy_elements (block source) (block target)
  else invalid_arg "Bigarray.blit: dimension mismatch"

(* ---- Elements, by their positions, unchecked ---- *)

external get8 : block -> int -> int64 = "%bigarray_get8"
external get16 : block -> int -> int64 = "%bigarray_get16"
external get32 : block -> int -> int64 = "%bigarray_get32"
external get64 : block -> int -> int64 = "%bigarray_get64"
external spread_first : block -> unit = "mlc_value_bigarray_spread"
external set8 : block -> int -> int64 -> unit = "%bigarray_set8"
external set16 : block -> int -> int64 -> unit = "%bigarray_set16"
external set32 : block -> int -> int64 -> unit = "%bigarray_set32"
external set64 : block -> int -> int64 -> unit = "%bigarray_set64"

open struct
  external float_of_half : int64 -> float = "mlc_float_of_half" [@@pure]
  external half_of_float : float -> int64 = "mlc_half_of_float" [@@pure]
end

let[@inline] get_float ~(bits : int) (block : block) (position : int) : float =
  match bits with
  | 16 -> float_of_half (get16 block position)
  | 32 -> Int32.float_of_bits (Int64.to_int32 (get32 block position))
  | _ -> Int64.float_of_bits (get64 block position)

let[@inline] set_float ~(bits : int) (block : block) (position : int) (x : float) : unit =
  match bits with
  | 16 -> set16 block position (half_of_float x)
  | 32 -> set32 block position (Int64.of_int32 (Int32.bits_of_float x))
  | _ -> set64 block position (Int64.bits_of_float x)

let[@inline] get_complex ~(bits : int) (block : block) (position : int) : Complex.t =
  { re = get_float ~bits block (2 * position); im = get_float ~bits block ((2 * position) + 1) }

let[@inline] set_complex ~(bits : int) (block : block) (position : int) (z : Complex.t) : unit =
  set_float ~bits block (2 * position) z.re;
  set_float ~bits block ((2 * position) + 1) z.im

let[@inline] signed ~(bits : int) (unsigned : int64) : int =
  Int64.(to_int (shift_right (shift_left unsigned (64 - bits)) (64 - bits)))
