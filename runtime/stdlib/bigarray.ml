(* Numeric arrays of one to three dimensions, which Mlc_bigarray stores. Kinds and layouts are
   named by values such as [float64] and [c_layout]; OCaml's constructors for them need GADTs. *)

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

open Mlc_bigarray

type ('a, 'elt) kind = ('a, 'elt) Mlc_bigarray.kind
type 'layout layout = 'layout Mlc_bigarray.layout

let float32 : (float, float32_elt) kind =
  { number = 0; width = 4; zero = 0.; packing = Some singles; hashing = Elements (64, mix_single) }

let float64 : (float, float64_elt) kind =
  { number = 1; width = 8; zero = 0.; packing = None; hashing = Elements (32, mix_double) }

let int8_signed : (int, int8_signed_elt) kind =
  { number = 2; width = 1; zero = 0; packing = Some signed8; hashing = Packed_bytes }

let int8_unsigned : (int, int8_unsigned_elt) kind =
  { number = 3; width = 1; zero = 0; packing = Some unsigned8; hashing = Packed_bytes }

let int16_signed : (int, int16_signed_elt) kind =
  { number = 4; width = 2; zero = 0; packing = Some signed16; hashing = Packed_bytes }

let int16_unsigned : (int, int16_unsigned_elt) kind =
  { number = 5; width = 2; zero = 0; packing = Some unsigned16; hashing = Packed_bytes }

let int32 : (int32, int32_elt) kind =
  { number = 6; width = 4; zero = 0l; packing = Some int32s; hashing = Elements (64, mix_int32) }

let int64 : (int64, int64_elt) kind =
  { number = 7; width = 8; zero = 0L; packing = Some int64s; hashing = Elements (32, mix_int64) }

let int : (int, int_elt) kind =
  let mix hash n = mix_folded hash (Int64.of_int n) in
  { number = 8; width = 8; zero = 0; packing = None; hashing = Elements (64, mix) }

let nativeint : (nativeint, nativeint_elt) kind =
  let mix hash n = mix_folded hash (Int64.of_nativeint n) in
  { number = 9; width = 8; zero = 0n; packing = Some nativeints; hashing = Elements (64, mix) }

let complex32 : (Complex.t, complex32_elt) kind =
  let mix hash { Complex.re; im } = mix_single (mix_single hash re) im in
  let hashing = Elements (32, mix) in
  { number = 10; width = 8; zero = Complex.zero; packing = Some single_pairs; hashing }

let complex64 : (Complex.t, complex64_elt) kind =
  let mix hash { Complex.re; im } = mix_double (mix_double hash re) im in
  let hashing = Elements (16, mix) in
  { number = 11; width = 16; zero = Complex.zero; packing = Some double_pairs; hashing }

let char : (char, int8_unsigned_elt) kind =
  { number = 12; width = 1; zero = '\000'; packing = Some chars; hashing = Packed_bytes }

let kind_size_in_bytes (kind : ('a, 'elt) kind) : int = kind.width
let c_layout : c_layout layout = { origin = 0 }
let fortran_layout : fortran_layout layout = { origin = 1 }

open struct
  (* An index, checked and counted from 0. *)
  let[@inline] along (view : ('a, 'e, 'l) view) (dimension : int) (index : int) : int =
    let index = index - view.layout.origin in
    if index < 0 || index >= dimension then invalid_arg "index out of bounds" else index

  let[@inline] position (view : ('a, 'e, 'l) view) (i : int) (j : int) (k : int) : int =
    if view.layout.origin = 0 then (((i * view.dim2) + j) * view.dim3) + k
    else (((k * view.dim2) + j) * view.dim1) + i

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

  (* Where one layer starts. As in OCaml, it must have a first element. *)
  let layer (view : ('a, 'e, 'l) view) ~(total : int) (index : int) : int =
    if size view = 0 then invalid_arg "index out of bounds";
    layers view ~total index 1 ~error:"index out of bounds"

  let common_length (caller : string) (rows : 'a array array) : int =
    let length = if Array.length rows = 0 then 0 else Array.length rows.(0) in
    if Array.exists (fun row -> Array.length row <> length) rows then invalid_arg caller else length

  module Common = struct
    type ('a, 'e, 'l) t = ('a, 'e, 'l) view

    let kind (array : ('a, 'e, 'l) view) : ('a, 'e) kind = array.kind
    let layout (array : ('a, 'e, 'l) view) : 'l layout = array.layout
    let size_in_bytes (array : ('a, 'e, 'l) view) : int = size array * array.kind.width
    let fill (array : ('a, 'e, 'l) view) (x : 'a) : unit = fill array x
    let blit (source : ('a, 'e, 'l) view) (target : ('a, 'e, 'l) view) : unit = blit source target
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
    let offset = layer array ~total:array.dim1 row in
    { array with offset; dim1 = array.dim2; dim2 = 1 }

  let slice_right (array : ('a, 'e, fortran_layout) t) (column : int) :
      ('a, 'e, fortran_layout) Array1.t =
    { array with offset = layer array ~total:array.dim2 column; dim2 = 1 }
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
