(* Numeric arrays of one to three dimensions, as views of plain arrays. Kinds and layouts are named
   by values such as [float64] and [c_layout]; OCaml's constructors for them need GADTs. *)

type float32_elt = Float32_elt
type float64_elt = Float64_elt
type int8_signed_elt = Int8_signed_elt
type int8_unsigned_elt = Int8_unsigned_elt
type int16_signed_elt = Int16_signed_elt
type int16_unsigned_elt = Int16_unsigned_elt
type int32_elt = Int32_elt
type int64_elt = Int64_elt
type int_elt = Int_elt
type nativeint_elt = Nativeint_elt
type complex32_elt = Complex32_elt
type complex64_elt = Complex64_elt
type c_layout = C_layout_typ
type fortran_layout = Fortran_layout_typ

module Mlc_representation = struct
  (* [narrow] rounds or wraps a value to what the kind can hold. *)
  type ('a, 'elt) kind = { bytes : int; zero : 'a; narrow : ('a -> 'a) option }

  (* Indices start at 0 and the last varies fastest, or start at 1 and the first does. *)
  type 'layout layout = { origin : int }

  (* Unused dimensions are 1. *)
  type ('a, 'elt, 'layout) view = {
    kind : ('a, 'elt) kind;
    layout : 'layout layout;
    store : 'a array;
    offset : int;
    dim1 : int;
    dim2 : int;
    dim3 : int;
  }
end

open Mlc_representation

type ('a, 'elt) kind = ('a, 'elt) Mlc_representation.kind
type 'layout layout = 'layout Mlc_representation.layout

open struct
  let exact (bytes : int) (zero : 'a) : ('a, 'elt) kind = { bytes; zero; narrow = None }

  let wrapping (bytes : int) ~(least : int) : (int, 'elt) kind =
    let mask = (1 lsl (8 * bytes)) - 1 in
    { bytes; zero = 0; narrow = Some (fun n -> ((n - least) land mask) + least) }

  let single (x : float) : float = Int32.float_of_bits (Int32.bits_of_float x)
end

let float32 : (float, float32_elt) kind = { bytes = 4; zero = 0.; narrow = Some single }
let float64 : (float, float64_elt) kind = exact 8 0.
let int8_signed : (int, int8_signed_elt) kind = wrapping 1 ~least:(-0x80)
let int8_unsigned : (int, int8_unsigned_elt) kind = wrapping 1 ~least:0
let int16_signed : (int, int16_signed_elt) kind = wrapping 2 ~least:(-0x8000)
let int16_unsigned : (int, int16_unsigned_elt) kind = wrapping 2 ~least:0
let int32 : (int32, int32_elt) kind = exact 4 0l
let int64 : (int64, int64_elt) kind = exact 8 0L
let int : (int, int_elt) kind = exact 8 0
let nativeint : (nativeint, nativeint_elt) kind = exact 8 0n
let char : (char, int8_unsigned_elt) kind = exact 1 '\000'
let complex64 : (Complex.t, complex64_elt) kind = exact 16 Complex.zero

let complex32 : (Complex.t, complex32_elt) kind =
  let narrow { Complex.re; im } = { Complex.re = single re; im = single im } in
  { bytes = 8; zero = Complex.zero; narrow = Some narrow }

let kind_size_in_bytes (kind : ('a, 'elt) kind) : int = kind.bytes
let c_layout : c_layout layout = { origin = 0 }
let fortran_layout : fortran_layout layout = { origin = 1 }

open struct
  let size (view : ('a, 'e, 'l) view) : int = view.dim1 * view.dim2 * view.dim3

  let narrowed (view : ('a, 'e, 'l) view) (x : 'a) : 'a =
    match view.kind.narrow with None -> x | Some narrow -> narrow x

  let allocate (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int) :
      ('a, 'e, 'l) view =
    if dim1 lor dim2 lor dim3 < 0 then invalid_arg "Bigarray.create: negative dimension";
    let times a b = if b > 0 && a > Sys.max_array_length / b then raise Out_of_memory else a * b in
    let store = Array.make (times (times dim1 dim2) dim3) kind.zero in
    { kind; layout; store; offset = 0; dim1; dim2; dim3 }

  (* An index, checked and counted from 0. *)
  let[@inline] along (view : ('a, 'e, 'l) view) (dimension : int) (index : int) : int =
    let index = index - view.layout.origin in
    if index < 0 || index >= dimension then invalid_arg "index out of bounds" else index

  let[@inline] position (view : ('a, 'e, 'l) view) (i : int) (j : int) (k : int) : int =
    if view.layout.origin = 0 then (((i * view.dim2) + j) * view.dim3) + k
    else (((k * view.dim2) + j) * view.dim1) + i

  let[@inline] load (view : ('a, 'e, 'l) view) (position : int) : 'a =
    Array.unsafe_get view.store (view.offset + position)

  let[@inline] save (view : ('a, 'e, 'l) view) (position : int) (x : 'a) : unit =
    Array.unsafe_set view.store (view.offset + position) (narrowed view x)

  (* Fills a new view in the order of memory; [f] takes indices counted from 0. *)
  let tabulate (view : ('a, 'e, 'l) view) (f : int -> int -> int -> 'a) : ('a, 'e, 'l) view =
    let { dim1; dim2; dim3; _ } = view in
    for p = 0 to size view - 1 do
      save view p
        (if view.layout.origin = 0 then f (p / dim3 / dim2) (p / dim3 mod dim2) (p mod dim3)
         else f (p mod dim1) (p / dim1 mod dim2) (p / dim1 / dim2))
    done;
    view

  (* Where [count] layers start, of the [total] along the dimension that varies slowest. *)
  let layers (view : ('a, 'e, 'l) view) ~(total : int) (start : int) (count : int)
      ~(error : string) : int =
    let start = start - view.layout.origin in
    if not (Mlc_slice.fits start count total) then invalid_arg error;
    view.offset + (start * (size view / max 1 total))

  let bad_sub : string = "Bigarray.sub: bad sub-array"
  let bad_slice : string = "index out of bounds"

  let common_length (caller : string) (rows : 'a array array) : int =
    let length = if Array.length rows = 0 then 0 else Array.length rows.(0) in
    if Array.exists (fun row -> Array.length row <> length) rows then invalid_arg caller else length

  module Common = struct
    type ('a, 'e, 'l) t = ('a, 'e, 'l) view

    let kind (array : ('a, 'e, 'l) view) : ('a, 'e) kind = array.kind
    let layout (array : ('a, 'e, 'l) view) : 'l layout = array.layout
    let size_in_bytes (array : ('a, 'e, 'l) view) : int = size array * array.kind.bytes

    let fill (array : ('a, 'e, 'l) view) (x : 'a) : unit =
      Array.fill array.store array.offset (size array) (narrowed array x)

    let blit (source : ('a, 'e, 'l) view) (target : ('a, 'e, 'l) view) : unit =
      if (source.dim1, source.dim2, source.dim3) <> (target.dim1, target.dim2, target.dim3) then
        invalid_arg "Bigarray.blit: dimension mismatch";
      Array.blit source.store source.offset target.store target.offset (size source)
  end
end

module Array1 = struct
  include Common

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim : int) : ('a, 'e, 'l) t =
    allocate kind layout dim 1 1

  let dim (array : ('a, 'e, 'l) t) : int = array.dim1
  let get (array : ('a, 'e, 'l) t) (i : int) : 'a = load array (along array array.dim1 i)

  let set (array : ('a, 'e, 'l) t) (i : int) (x : 'a) : unit =
    save array (along array array.dim1 i) x

  let unsafe_get (array : ('a, 'e, 'l) t) (i : int) : 'a = load array (i - array.layout.origin)

  let unsafe_set (array : ('a, 'e, 'l) t) (i : int) (x : 'a) : unit =
    save array (i - array.layout.origin) x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim : int) (f : int -> 'a) : ('a, 'e, 'l) t
      =
    tabulate (create kind layout dim) (fun i _ _ -> f (i + layout.origin))

  let of_array (kind : ('a, 'e) kind) (layout : 'l layout) (data : 'a array) : ('a, 'e, 'l) t =
    tabulate (create kind layout (Array.length data)) (fun i _ _ -> data.(i))

  let sub (array : ('a, 'e, 'l) t) (start : int) (dim1 : int) : ('a, 'e, 'l) t =
    { array with offset = layers array ~total:array.dim1 start dim1 ~error:bad_sub; dim1 }
end

module Array2 = struct
  include Common

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) : ('a, 'e, 'l) t
      =
    allocate kind layout dim1 dim2 1

  let dim1 (array : ('a, 'e, 'l) t) : int = array.dim1
  let dim2 (array : ('a, 'e, 'l) t) : int = array.dim2

  open struct
    let[@inline] locate (array : ('a, 'e, 'l) t) (i : int) (j : int) : int =
      position array (along array array.dim1 i) (along array array.dim2 j) 0
  end

  let get (array : ('a, 'e, 'l) t) (i : int) (j : int) : 'a = load array (locate array i j)

  let set (array : ('a, 'e, 'l) t) (i : int) (j : int) (x : 'a) : unit =
    save array (locate array i j) x

  let unsafe_get (array : ('a, 'e, 'l) t) (i : int) (j : int) : 'a = get array i j
  let unsafe_set (array : ('a, 'e, 'l) t) (i : int) (j : int) (x : 'a) : unit = set array i j x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int)
      (f : int -> int -> 'a) : ('a, 'e, 'l) t =
    tabulate (create kind layout dim1 dim2) (fun i j _ -> f (i + layout.origin) (j + layout.origin))

  let of_array (kind : ('a, 'e) kind) (layout : 'l layout) (rows : 'a array array) : ('a, 'e, 'l) t
      =
    let columns = common_length "Bigarray.Array2.of_array: non-rectangular data" rows in
    tabulate (create kind layout (Array.length rows) columns) (fun i j _ -> rows.(i).(j))

  let sub_left (array : ('a, 'e, c_layout) t) (start : int) (dim1 : int) : ('a, 'e, c_layout) t =
    Array1.sub array start dim1

  let sub_right (array : ('a, 'e, fortran_layout) t) (start : int) (dim2 : int) :
      ('a, 'e, fortran_layout) t =
    { array with offset = layers array ~total:array.dim2 start dim2 ~error:bad_sub; dim2 }

  let slice_left (array : ('a, 'e, c_layout) t) (row : int) : ('a, 'e, c_layout) Array1.t =
    let offset = layers array ~total:array.dim1 row 1 ~error:bad_slice in
    { array with offset; dim1 = array.dim2; dim2 = 1 }

  let slice_right (array : ('a, 'e, fortran_layout) t) (column : int) :
      ('a, 'e, fortran_layout) Array1.t =
    { array with offset = layers array ~total:array.dim2 column 1 ~error:bad_slice; dim2 = 1 }
end

module Array3 = struct
  include Common

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int) :
      ('a, 'e, 'l) t =
    allocate kind layout dim1 dim2 dim3

  let dim1 (array : ('a, 'e, 'l) t) : int = array.dim1
  let dim2 (array : ('a, 'e, 'l) t) : int = array.dim2
  let dim3 (array : ('a, 'e, 'l) t) : int = array.dim3

  open struct
    let[@inline] locate (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) : int =
      let { dim1; dim2; dim3; _ } = array in
      position array (along array dim1 i) (along array dim2 j) (along array dim3 k)
  end

  let get (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) : 'a =
    load array (locate array i j k)

  let set (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) (x : 'a) : unit =
    save array (locate array i j k) x

  let unsafe_get (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) : 'a = get array i j k

  let unsafe_set (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) (x : 'a) : unit =
    set array i j k x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int)
      (f : int -> int -> int -> 'a) : ('a, 'e, 'l) t =
    let origin = layout.origin in
    let element i j k = f (i + origin) (j + origin) (k + origin) in
    tabulate (create kind layout dim1 dim2 dim3) element
end
