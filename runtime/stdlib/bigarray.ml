(* Numeric arrays outside the heap. Mlc_bigarray has what does not depend on their kinds. *)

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
type float16_elt = Float16_elt
type c_layout = C_layout_typ
type fortran_layout = Fortran_layout_typ
type 'l layout = C_layout : c_layout layout | Fortran_layout : fortran_layout layout

type ('a, 'e) kind =
  | Float32 : (float, float32_elt) kind
  | Float64 : (float, float64_elt) kind
  | Int8_signed : (int, int8_signed_elt) kind
  | Int8_unsigned : (int, int8_unsigned_elt) kind
  | Int16_signed : (int, int16_signed_elt) kind
  | Int16_unsigned : (int, int16_unsigned_elt) kind
  | Int32 : (int32, int32_elt) kind
  | Int64 : (int64, int64_elt) kind
  | Int : (int, int_elt) kind
  | Nativeint : (nativeint, nativeint_elt) kind
  | Complex32 : (Complex.t, complex32_elt) kind
  | Complex64 : (Complex.t, complex64_elt) kind
  | Char : (char, int8_unsigned_elt) kind
  | Float16 : (float, float16_elt) kind

let float32 : (float, float32_elt) kind = Float32
let float64 : (float, float64_elt) kind = Float64
let int8_signed : (int, int8_signed_elt) kind = Int8_signed
let int8_unsigned : (int, int8_unsigned_elt) kind = Int8_unsigned
let int16_signed : (int, int16_signed_elt) kind = Int16_signed
let int16_unsigned : (int, int16_unsigned_elt) kind = Int16_unsigned
let int32 : (int32, int32_elt) kind = Int32
let int64 : (int64, int64_elt) kind = Int64
let int : (int, int_elt) kind = Int
let nativeint : (nativeint, nativeint_elt) kind = Nativeint
let complex32 : (Complex.t, complex32_elt) kind = Complex32
let complex64 : (Complex.t, complex64_elt) kind = Complex64
let char : (char, int8_unsigned_elt) kind = Char
let float16 : (float, float16_elt) kind = Float16
let c_layout : c_layout layout = C_layout
let fortran_layout : fortran_layout layout = Fortran_layout

let kind_size_in_bytes : type a e. (a, e) kind -> int = function
  | Int8_signed -> 1 | Int8_unsigned -> 1 | Char -> 1
  | Float16 -> 2 | Int16_signed -> 2 | Int16_unsigned -> 2
  | Float32 -> 4 | Int32 -> 4
  | Float64 -> 8 | Int64 -> 8 | Int -> 8 | Nativeint -> 8 | Complex32 -> 8
  | Complex64 -> 16

(* ---- Elements ----

   A function is copied for the types that it is used at. Each copy of [kind_of] and [origin_of] is
   then a constant, and an access comes down to one load or store. Only code that is compiled once
   for all types reads them from the array. *)

open struct
  module Raw = Mlc_bigarray

  external retype : 'a -> 'b = "%identity"
  external same_type : 'a -> 'b -> bool = "%same_type"
  external check_index : int -> int -> unit = "%check_index"

  (* For [same_type], which never evaluates them. *)
  external its_value : ('a, 'e, 'l) Raw.t -> 'a = "%unset"
  external its_element : ('a, 'e, 'l) Raw.t -> 'e = "%unset"
  external its_layout : ('a, 'e, 'l) Raw.t -> 'l = "%unset"

  let[@inline] origin_of (array : ('a, 'e, 'l) Raw.t) : int =
    if same_type (its_layout array) C_layout_typ then 0
    else if same_type (its_layout array) Fortran_layout_typ then 1
    else Raw.origin array

  (* [Char] and [Int8_unsigned] read the same numbers. *)
  let[@inline] kind_of (array : ('a, 'e, 'l) Raw.t) : ('a, 'e) kind =
    if same_type (its_value array) 'c' then retype Char
    else if same_type (its_element array) Float32_elt then retype Float32
    else if same_type (its_element array) Float64_elt then retype Float64
    else if same_type (its_element array) Int8_signed_elt then retype Int8_signed
    else if same_type (its_element array) Int8_unsigned_elt then retype Int8_unsigned
    else if same_type (its_element array) Int16_signed_elt then retype Int16_signed
    else if same_type (its_element array) Int16_unsigned_elt then retype Int16_unsigned
    else if same_type (its_element array) Int32_elt then retype Int32
    else if same_type (its_element array) Int64_elt then retype Int64
    else if same_type (its_element array) Int_elt then retype Int
    else if same_type (its_element array) Nativeint_elt then retype Nativeint
    else if same_type (its_element array) Complex32_elt then retype Complex32
    else if same_type (its_element array) Complex64_elt then retype Complex64
    else if same_type (its_element array) Float16_elt then retype Float16
    else retype (Raw.kind_number array)

  let[@inline] load_as (type a e) (kind : (a, e) kind) (block : Raw.block) (position : int) : a =
    match kind with
    | Float16 -> Raw.get_float ~bits:16 block position
    | Float32 -> Raw.get_float ~bits:32 block position
    | Float64 -> Raw.get_float ~bits:64 block position
    | Complex32 -> Raw.get_complex ~bits:32 block position
    | Complex64 -> Raw.get_complex ~bits:64 block position
    | Int8_signed -> Raw.signed ~bits:8 (Raw.get8 block position)
    | Int16_signed -> Raw.signed ~bits:16 (Raw.get16 block position)
    | Int8_unsigned -> Int64.to_int (Raw.get8 block position)
    | Int16_unsigned -> Int64.to_int (Raw.get16 block position)
    | Char -> Char.unsafe_chr (Int64.to_int (Raw.get8 block position))
    | Int32 -> Int64.to_int32 (Raw.get32 block position)
    | Int64 -> Raw.get64 block position
    | Int -> Int64.to_int (Raw.get64 block position)
    | Nativeint -> Int64.to_nativeint (Raw.get64 block position)

  let[@inline] save_as (type a e) (kind : (a, e) kind) (block : Raw.block) (position : int) (x : a)
      : unit =
    match kind with
    | Float16 -> Raw.set_float ~bits:16 block position x
    | Float32 -> Raw.set_float ~bits:32 block position x
    | Float64 -> Raw.set_float ~bits:64 block position x
    | Complex32 -> Raw.set_complex ~bits:32 block position x
    | Complex64 -> Raw.set_complex ~bits:64 block position x
    | Int8_signed -> Raw.set8 block position (Int64.of_int x)
    | Int16_signed -> Raw.set16 block position (Int64.of_int x)
    | Int8_unsigned -> Raw.set8 block position (Int64.of_int x)
    | Int16_unsigned -> Raw.set16 block position (Int64.of_int x)
    | Char -> Raw.set8 block position (Int64.of_int (Char.code x))
    | Int32 -> Raw.set32 block position (Int64.of_int32 x)
    | Int64 -> Raw.set64 block position x
    | Int -> Raw.set64 block position (Int64.of_int x)
    | Nativeint -> Raw.set64 block position (Int64.of_nativeint x)

  (* Complex numbers go round the cases above, where meeting other types would box them. *)
  let[@inline] complex_bits (array : ('a, 'e, 'l) Raw.t) : int =
    4 * kind_size_in_bytes (kind_of array)

  let load (array : ('a, 'e, 'l) Raw.t) (position : int) : 'a =
    if same_type (its_value array) Complex.zero then
      retype (Raw.get_complex ~bits:(complex_bits array) (Raw.block array) position)
    else load_as (kind_of array) (Raw.block array) position

  let save (array : ('a, 'e, 'l) Raw.t) (position : int) (x : 'a) : unit =
    if same_type (its_value array) Complex.zero then
      Raw.set_complex ~bits:(complex_bits array) (Raw.block array) position (retype x)
    else save_as (kind_of array) (Raw.block array) position x

  (* An index along one axis, counted from 0. *)
  let[@inline] along ~(checks : bool) (array : ('a, 'e, 'l) Raw.t) (axis : int) (index : int)
      : int =
    let index = index - origin_of array in
    if checks then check_index index (Raw.dimension array axis);
    index

  let[@inline] locate2 ~(checks : bool) (array : ('a, 'e, 'l) Raw.t) (i : int) (j : int) : int =
    let i = along ~checks array 0 i and j = along ~checks array 1 j in
    if origin_of array = 0 then (i * Raw.dimension array 1) + j else (j * Raw.dimension array 0) + i

  let[@inline] locate3 ~(checks : bool) (array : ('a, 'e, 'l) Raw.t) (i : int) (j : int)
      (k : int) : int =
    let i =
      along ~checks array 0 i and j = along ~checks array 1 j and k = along ~checks array 2 k
    in
    let size axis = Raw.dimension array axis in
    if origin_of array = 0 then (((i * size 1) + j) * size 2) + k
    else (((k * size 1) + j) * size 0) + i

  let allocate (kind : ('a, 'e) kind) (layout : 'l layout) (sizes : int array)
      : ('a, 'e, 'l) Raw.t =
    Raw.create (Raw.flags ~kind:(retype kind) ~origin:(retype layout)) sizes

  let first_length (rows : 'a array array) : int =
    if Array.length rows = 0 then 0 else Array.length rows.(0)

  module Common = struct
    type (!'a, !'e, !'l) t = ('a, 'e, 'l) Raw.t

    let kind (array : ('a, 'e, 'l) t) : ('a, 'e) kind = retype (Raw.kind_number array)
    let layout (array : ('a, 'e, 'l) t) : 'l layout = retype (Raw.origin array)

    let size_in_bytes (array : ('a, 'e, 'l) t) : int =
      Raw.count array * kind_size_in_bytes (kind array)

    let change_layout (array : ('a, 'e, 'l) t) (layout : 'm layout) : ('a, 'e, 'm) t =
      Raw.change_layout array (retype layout)

    let blit (source : ('a, 'e, 'l) t) (target : ('a, 'e, 'l) t) : unit = Raw.blit source target

    let fill (array : ('a, 'e, 'l) t) (x : 'a) : unit =
      let count = Raw.count array in
      if count <= 32 then for position = 0 to count - 1 do save array position x done
      else (
        save array 0 x;
        Raw.spread_first (Raw.block array))
  end

  module Layered = struct
    include Common

    let sub_left (array : ('a, 'e, c_layout) t) (start : int) (length : int)
        : ('a, 'e, c_layout) t =
      Raw.sub array start length

    let sub_right (array : ('a, 'e, fortran_layout) t) (start : int) (length : int) :
        ('a, 'e, fortran_layout) t =
      Raw.sub array start length
  end
end

module Genarray = struct
  include Layered

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (sizes : int array) : ('a, 'e, 'l) t =
    allocate kind layout sizes

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (sizes : int array) (f : int array -> 'a) :
      ('a, 'e, 'l) t =
    let array = create kind layout sizes in
    let origin = origin_of array in
    let indices = Array.make (Raw.rank array) origin in
    let rec count_up step =
      if step >= 0 then
        let axis = Raw.axis_from_slowest array step in
        if indices.(axis) - origin + 1 < Raw.dimension array axis then
          indices.(axis) <- indices.(axis) + 1
        else (indices.(axis) <- origin; count_up (step - 1))
    in
    for position = 0 to Raw.count array - 1 do
      save array position (f indices);
      count_up (Raw.rank array - 1)
    done;
    array

  let num_dims (array : ('a, 'e, 'l) t) : int = Raw.rank array
  let dims (array : ('a, 'e, 'l) t) : int array = Raw.dimensions array

  let nth_dim (array : ('a, 'e, 'l) t) (axis : int) : int =
    if axis < 0 || axis >= Raw.rank array then invalid_arg "Bigarray.dim";
    Raw.dimension array axis

  let get (array : ('a, 'e, 'l) t) (indices : int array) : 'a =
    if Array.length indices <> Raw.rank array then
      invalid_arg "Bigarray.get: wrong number of indices";
    load array (Raw.position array indices)

  let set (array : ('a, 'e, 'l) t) (indices : int array) (x : 'a) : unit =
    if Array.length indices <> Raw.rank array then
      invalid_arg "Bigarray.set: wrong number of indices";
    save array (Raw.position array indices) x

  let slice_left (array : ('a, 'e, c_layout) t) (fixed : int array) : ('a, 'e, c_layout) t =
    Raw.slice array fixed

  let slice_right (array : ('a, 'e, fortran_layout) t) (fixed : int array) :
      ('a, 'e, fortran_layout) t =
    Raw.slice array fixed
end

module Array0 = struct
  include Common

  let create (kind : ('a, 'e) kind) (layout : 'l layout) : ('a, 'e, 'l) t =
    allocate kind layout [||]
  let get (array : ('a, 'e, 'l) t) : 'a = load array 0
  let set (array : ('a, 'e, 'l) t) (x : 'a) : unit = save array 0 x

  let of_value (kind : ('a, 'e) kind) (layout : 'l layout) (x : 'a) : ('a, 'e, 'l) t =
    let array = create kind layout in
    set array x;
    array

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (x : 'a) : ('a, 'e, 'l) t =
    of_value kind layout x
end

module Array1 = struct
  include Common

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim : int) : ('a, 'e, 'l) t =
    allocate kind layout [| dim |]

  let[@inline] dim (array : ('a, 'e, 'l) t) : int = Raw.dimension array 0

  let[@inline] get (array : ('a, 'e, 'l) t) (i : int) : 'a =
    load array (along ~checks:true array 0 i)

  let[@inline] set (array : ('a, 'e, 'l) t) (i : int) (x : 'a) : unit =
    save array (along ~checks:true array 0 i) x

  let[@inline] unsafe_get (array : ('a, 'e, 'l) t) (i : int) : 'a =
    load array (along ~checks:false array 0 i)

  let[@inline] unsafe_set (array : ('a, 'e, 'l) t) (i : int) (x : 'a) : unit =
    save array (along ~checks:false array 0 i) x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim : int) (f : int -> 'a)
      : ('a, 'e, 'l) t =
    let array = create kind layout dim in
    for position = 0 to dim - 1 do save array position (f (position + origin_of array)) done;
    array

  let of_array (kind : ('a, 'e) kind) (layout : 'l layout) (data : 'a array) : ('a, 'e, 'l) t =
    let array = create kind layout (Array.length data) in
    Array.iteri (save array) data;
    array

  let sub (array : ('a, 'e, 'l) t) (start : int) (length : int) : ('a, 'e, 'l) t =
    Raw.sub array start length

  let slice (array : ('a, 'e, 'l) t) (i : int) : ('a, 'e, 'l) Array0.t = Raw.slice array [| i |]
end

module Array2 = struct
  include Layered

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int)
      : ('a, 'e, 'l) t =
    allocate kind layout [| dim1; dim2 |]

  let[@inline] dim1 (array : ('a, 'e, 'l) t) : int = Raw.dimension array 0
  let[@inline] dim2 (array : ('a, 'e, 'l) t) : int = Raw.dimension array 1

  let[@inline] get (array : ('a, 'e, 'l) t) (i : int) (j : int) : 'a =
    load array (locate2 ~checks:true array i j)

  let[@inline] set (array : ('a, 'e, 'l) t) (i : int) (j : int) (x : 'a) : unit =
    save array (locate2 ~checks:true array i j) x

  let[@inline] unsafe_get (array : ('a, 'e, 'l) t) (i : int) (j : int) : 'a =
    load array (locate2 ~checks:false array i j)

  let[@inline] unsafe_set (array : ('a, 'e, 'l) t) (i : int) (j : int) (x : 'a) : unit =
    save array (locate2 ~checks:false array i j) x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int)
      (f : int -> int -> 'a) : ('a, 'e, 'l) t =
    let array = create kind layout dim1 dim2 in
    let visit i j = unsafe_set array i j (f i j) in
    if origin_of array = 0 then
      for i = 0 to dim1 - 1 do for j = 0 to dim2 - 1 do visit i j done done
    else for j = 1 to dim2 do for i = 1 to dim1 do visit i j done done;
    array

  let of_array (kind : ('a, 'e) kind) (layout : 'l layout) (rows : 'a array array)
      : ('a, 'e, 'l) t =
    let dim2 = first_length rows and origin : int = retype layout in
    if Array.exists (fun row -> Array.length row <> dim2) rows then
      invalid_arg "Bigarray.Array2.of_array: non-rectangular data";
    init kind layout (Array.length rows) dim2 (fun i j -> rows.(i - origin).(j - origin))

  let slice_left (array : ('a, 'e, c_layout) t) (i : int) : ('a, 'e, c_layout) Array1.t =
    Raw.slice array [| i |]

  let slice_right (array : ('a, 'e, fortran_layout) t) (j : int)
      : ('a, 'e, fortran_layout) Array1.t =
    Raw.slice array [| j |]
end

module Array3 = struct
  include Layered

  let create (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int)
      : ('a, 'e, 'l) t =
    allocate kind layout [| dim1; dim2; dim3 |]

  let[@inline] dim1 (array : ('a, 'e, 'l) t) : int = Raw.dimension array 0
  let[@inline] dim2 (array : ('a, 'e, 'l) t) : int = Raw.dimension array 1
  let[@inline] dim3 (array : ('a, 'e, 'l) t) : int = Raw.dimension array 2

  let[@inline] get (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) : 'a =
    load array (locate3 ~checks:true array i j k)

  let[@inline] set (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) (x : 'a) : unit =
    save array (locate3 ~checks:true array i j k) x

  let[@inline] unsafe_get (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) : 'a =
    load array (locate3 ~checks:false array i j k)

  let[@inline] unsafe_set (array : ('a, 'e, 'l) t) (i : int) (j : int) (k : int) (x : 'a) : unit =
    save array (locate3 ~checks:false array i j k) x

  let init (kind : ('a, 'e) kind) (layout : 'l layout) (dim1 : int) (dim2 : int) (dim3 : int)
      (f : int -> int -> int -> 'a) : ('a, 'e, 'l) t =
    let array = create kind layout dim1 dim2 dim3 in
    let visit i j k = unsafe_set array i j k (f i j k) in
    if origin_of array = 0 then
      for i = 0 to dim1 - 1 do
        for j = 0 to dim2 - 1 do for k = 0 to dim3 - 1 do visit i j k done done
      done
    else for k = 1 to dim3 do for j = 1 to dim2 do for i = 1 to dim1 do visit i j k done done done;
    array

  let of_array (kind : ('a, 'e) kind) (layout : 'l layout) (planes : 'a array array array)
      : ('a, 'e, 'l) t =
    let dim2 = first_length planes and origin : int = retype layout in
    let dim3 = if dim2 = 0 then 0 else first_length planes.(0) in
    let is_uneven plane =
      Array.length plane <> dim2 || Array.exists (fun row -> Array.length row <> dim3) plane
    in
    if Array.exists is_uneven planes then invalid_arg "Bigarray.Array3.of_array: non-cubic data";
    init kind layout (Array.length planes) dim2 dim3 (fun i j k ->
        planes.(i - origin).(j - origin).(k - origin))

  let slice_left_1 (array : ('a, 'e, c_layout) t) (i : int) (j : int)
      : ('a, 'e, c_layout) Array1.t =
    Raw.slice array [| i; j |]

  let slice_right_1 (array : ('a, 'e, fortran_layout) t) (j : int) (k : int)
      : ('a, 'e, fortran_layout) Array1.t =
    Raw.slice array [| j; k |]

  let slice_left_2 (array : ('a, 'e, c_layout) t) (i : int) : ('a, 'e, c_layout) Array2.t =
    Raw.slice array [| i |]

  let slice_right_2 (array : ('a, 'e, fortran_layout) t) (k : int)
      : ('a, 'e, fortran_layout) Array2.t =
    Raw.slice array [| k |]
end

(* ---- From one number of dimensions to another ---- *)

open struct
  let of_rank (rank : int) (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Genarray.t =
    if Raw.rank array = rank then array
    else invalid_arg ("Bigarray.array" ^ string_of_int rank ^ "_of_genarray")
end

let genarray_of_array0 (array : ('a, 'e, 'l) Array0.t) : ('a, 'e, 'l) Genarray.t = array
let genarray_of_array1 (array : ('a, 'e, 'l) Array1.t) : ('a, 'e, 'l) Genarray.t = array
let genarray_of_array2 (array : ('a, 'e, 'l) Array2.t) : ('a, 'e, 'l) Genarray.t = array
let genarray_of_array3 (array : ('a, 'e, 'l) Array3.t) : ('a, 'e, 'l) Genarray.t = array
let array0_of_genarray (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Array0.t = of_rank 0 array
let array1_of_genarray (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Array1.t = of_rank 1 array
let array2_of_genarray (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Array2.t = of_rank 2 array
let array3_of_genarray (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Array3.t = of_rank 3 array

let reshape (array : ('a, 'e, 'l) Genarray.t) (sizes : int array) : ('a, 'e, 'l) Genarray.t =
  Raw.reshape array sizes

let reshape_0 (array : ('a, 'e, 'l) Genarray.t) : ('a, 'e, 'l) Array0.t =
  reshape array [||]

let reshape_1 (array : ('a, 'e, 'l) Genarray.t) (dim1 : int) : ('a, 'e, 'l) Array1.t =
  reshape array [| dim1 |]

let reshape_2 (array : ('a, 'e, 'l) Genarray.t) (dim1 : int) (dim2 : int) : ('a, 'e, 'l) Array2.t =
  reshape array [| dim1; dim2 |]

let reshape_3 (array : ('a, 'e, 'l) Genarray.t) (dim1 : int) (dim2 : int) (dim3 : int)
    : ('a, 'e, 'l) Array3.t =
  reshape array [| dim1; dim2; dim3 |]
