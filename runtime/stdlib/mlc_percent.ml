(* OCaml's primitives, for programs that declare them: [addint] stands in for "%addint". Those that
   are not here are the compiler's own. A value that only renames another has that one's type. *)

(* ---- Booleans and integers ---- *)

let boolnot = not
let negint = ( ~- )
let succint = succ
let predint = pred
let addint = ( + )
let subint = ( - )
let mulint = ( * )
let divint = ( / )
let modint = ( mod )
let andint = ( land )
let orint = ( lor )
let xorint = ( lxor )
let lslint = ( lsl )
let lsrint = ( lsr )
let asrint = ( asr )
let incr = incr
let decr = decr
let ltint : int -> int -> bool = ( < )
let leint : int -> int -> bool = ( <= )
let gtint : int -> int -> bool = ( > )
let geint : int -> int -> bool = ( >= )

(* ---- Floats ---- *)

let intoffloat = int_of_float
let floatofint = float_of_int
let negfloat = ( ~-. )
let absfloat = abs_float
let addfloat = ( +. )
let subfloat = ( -. )
let mulfloat = ( *. )
let divfloat = ( /. )
let eqfloat : float -> float -> bool = ( = )
let noteqfloat : float -> float -> bool = ( <> )
let ltfloat : float -> float -> bool = ( < )
let lefloat : float -> float -> bool = ( <= )
let gtfloat : float -> float -> bool = ( > )
let gefloat : float -> float -> bool = ( >= )

(* ---- Boxed integers ---- *)

let int32_of_int = Int32.of_int
let int32_to_int = Int32.to_int
let int32_neg = Int32.neg
let int32_add = Int32.add
let int32_sub = Int32.sub
let int32_mul = Int32.mul
let int32_div = Int32.div
let int32_mod = Int32.rem
let int32_and = Int32.logand
let int32_or = Int32.logor
let int32_xor = Int32.logxor
let int32_lsl = Int32.shift_left
let int32_lsr = Int32.shift_right_logical
let int32_asr = Int32.shift_right
let int64_of_int = Int64.of_int
let int64_to_int = Int64.to_int
let int64_neg = Int64.neg
let int64_add = Int64.add
let int64_sub = Int64.sub
let int64_mul = Int64.mul
let int64_div = Int64.div
let int64_mod = Int64.rem
let int64_and = Int64.logand
let int64_or = Int64.logor
let int64_xor = Int64.logxor
let int64_lsl = Int64.shift_left
let int64_lsr = Int64.shift_right_logical
let int64_asr = Int64.shift_right
let nativeint_of_int = Nativeint.of_int
let nativeint_to_int = Nativeint.to_int
let nativeint_neg = Nativeint.neg
let nativeint_add = Nativeint.add
let nativeint_sub = Nativeint.sub
let nativeint_mul = Nativeint.mul
let nativeint_div = Nativeint.div
let nativeint_mod = Nativeint.rem
let nativeint_and = Nativeint.logand
let nativeint_or = Nativeint.logor
let nativeint_xor = Nativeint.logxor
let nativeint_lsl = Nativeint.shift_left
let nativeint_lsr = Nativeint.shift_right_logical
let nativeint_asr = Nativeint.shift_right
let nativeint_of_int32 = Nativeint.of_int32
let nativeint_to_int32 = Nativeint.to_int32
let int64_of_int32 = Int64.of_int32
let int64_to_int32 = Int64.to_int32
let int64_of_nativeint = Int64.of_nativeint
let int64_to_nativeint = Int64.to_nativeint
let bswap16 (n : int) : int = ((n land 0xFF) lsl 8) lor ((n lsr 8) land 0xFF)

let bswap_int32 (n : int32) : int32 =
  let bits = Int32.to_int n in
  Int32.of_int ((bswap16 bits lsl 16) lor bswap16 (bits lsr 16))

let bswap_int64 (n : int64) : int64 =
  let swapped half = Int64.logand (Int64.of_int32 (bswap_int32 (Int64.to_int32 half))) 0xFFFF_FFFFL in
  Int64.logor (Int64.shift_left (swapped n) 32) (swapped (Int64.shift_right n 32))

let bswap_native (n : nativeint) : nativeint =
  Int64.to_nativeint (bswap_int64 (Int64.of_nativeint n))

(* ---- Strings, which are stored as bytes are ---- *)

let string_length = Bytes.length
let string_safe_get = Bytes.get
let string_safe_set = Bytes.set
let string_unsafe_get = Bytes.unsafe_get
let string_unsafe_set = Bytes.unsafe_set
let bytes_length = Bytes.length
let bytes_safe_get = Bytes.get
let bytes_safe_set = Bytes.set
let bytes_unsafe_get = Bytes.unsafe_get
let bytes_unsafe_set = Bytes.unsafe_set
let caml_string_get16 = Mlc_binary.get_uint16_le
let caml_string_get16u = Mlc_binary.Mlc_unchecked.get16
let caml_string_get32 = Mlc_binary.get_int32_le
let caml_string_get32u = Mlc_binary.Mlc_unchecked.get32
let caml_string_get64 = Mlc_binary.get_int64_le
let caml_string_get64u = Mlc_binary.Mlc_unchecked.get64
let caml_string_set16 = Mlc_binary.set_uint16_le
let caml_string_set16u = Mlc_binary.Mlc_unchecked.set16
let caml_string_set32 = Mlc_binary.set_int32_le
let caml_string_set32u = Mlc_binary.Mlc_unchecked.set32
let caml_string_set64 = Mlc_binary.set_int64_le
let caml_string_set64u = Mlc_binary.Mlc_unchecked.set64
let caml_bytes_get16 = Mlc_binary.get_uint16_le
let caml_bytes_get16u = Mlc_binary.Mlc_unchecked.get16
let caml_bytes_get32 = Mlc_binary.get_int32_le
let caml_bytes_get32u = Mlc_binary.Mlc_unchecked.get32
let caml_bytes_get64 = Mlc_binary.get_int64_le
let caml_bytes_get64u = Mlc_binary.Mlc_unchecked.get64
let caml_bytes_set16 = Mlc_binary.set_uint16_le
let caml_bytes_set16u = Mlc_binary.Mlc_unchecked.set16
let caml_bytes_set32 = Mlc_binary.set_int32_le
let caml_bytes_set32u = Mlc_binary.Mlc_unchecked.set32
let caml_bytes_set64 = Mlc_binary.set_int64_le
let caml_bytes_set64u = Mlc_binary.Mlc_unchecked.set64

(* ---- Blocks ---- *)

let floatarray_length = Array.Floatarray.length
let floatarray_safe_get = Array.Floatarray.get
let floatarray_safe_set = Array.Floatarray.set
let floatarray_unsafe_get = Array.Floatarray.unsafe_get
let floatarray_unsafe_set = Array.Floatarray.unsafe_set
let obj_size = Obj.size
let obj_field = Obj.field
let obj_set_field = Obj.set_field
let obj_dup = Obj.dup
let lazy_force = Lazy.force
let atomic_load = Atomic.get
let atomic_exchange = Atomic.exchange
let atomic_cas = Atomic.compare_and_set
let atomic_fetch_add = Atomic.fetch_and_add

let send (self : Mlc_object.value) (label : int) : 'a =
  Mlc_object.(of_method label (find_method self label)) self

let sendcache (self : Mlc_object.value) (label : int) (_ : 'cache) (_ : int) : 'a = send self label

(* ---- The platform ---- *)

let big_endian () : bool = Sys.big_endian
let backend_type () : Sys.backend_type = Sys.backend_type
let word_size () : int = Sys.word_size
let int_size () : int = Sys.int_size
let max_wosize () : int = Sys.max_array_length
let ostype_unix () : bool = Sys.unix
let ostype_win32 () : bool = Sys.win32
let ostype_cygwin () : bool = Sys.cygwin
let frame_pointers () : bool = false
let sys_argv = Sys.argv
let poll = Sys.poll_actions

(* ---- Bigarrays ---- *)

let caml_ba_ref_1 = Bigarray.Array1.get
let caml_ba_set_1 = Bigarray.Array1.set
let caml_ba_unsafe_ref_1 = Bigarray.Array1.unsafe_get
let caml_ba_unsafe_set_1 = Bigarray.Array1.unsafe_set
let caml_ba_ref_2 = Bigarray.Array2.get
let caml_ba_set_2 = Bigarray.Array2.set
let caml_ba_unsafe_ref_2 = Bigarray.Array2.unsafe_get
let caml_ba_unsafe_set_2 = Bigarray.Array2.unsafe_set
let caml_ba_ref_3 = Bigarray.Array3.get
let caml_ba_set_3 = Bigarray.Array3.set
let caml_ba_unsafe_ref_3 = Bigarray.Array3.unsafe_get
let caml_ba_unsafe_set_3 = Bigarray.Array3.unsafe_set
let caml_ba_dim_1 = Bigarray.Array3.dim1
let caml_ba_dim_2 = Bigarray.Array3.dim2
let caml_ba_dim_3 = Bigarray.Array3.dim3
let caml_bigstring_get16 = Mlc_bigstring.get16
let caml_bigstring_get16u = Mlc_bigstring.unsafe_get16
let caml_bigstring_get32 = Mlc_bigstring.get32
let caml_bigstring_get32u = Mlc_bigstring.unsafe_get32
let caml_bigstring_get64 = Mlc_bigstring.get64
let caml_bigstring_get64u = Mlc_bigstring.unsafe_get64
let caml_bigstring_set16 = Mlc_bigstring.set16
let caml_bigstring_set16u = Mlc_bigstring.unsafe_set16
let caml_bigstring_set32 = Mlc_bigstring.set32
let caml_bigstring_set32u = Mlc_bigstring.unsafe_set32
let caml_bigstring_set64 = Mlc_bigstring.set64
let caml_bigstring_set64u = Mlc_bigstring.unsafe_set64
