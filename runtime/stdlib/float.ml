(* Floating-point arithmetic. *)

type t = float
type fpclass = Stdlib.fpclass = FP_normal | FP_subnormal | FP_zero | FP_infinite | FP_nan

external neg : float -> float = "%neg"
external add : float -> float -> float = "%add"
external sub : float -> float -> float = "%sub"
external mul : float -> float -> float = "%mul"
external div : float -> float -> float = "%div"
external abs : float -> float = "%abs"
external sqrt : float -> float = "%sqrt"
external trunc : float -> float = "%trunc"
external ceil : float -> float = "%ceil"
external floor : float -> float = "%floor"
external of_int : int -> float = "%convert"
external to_int : float -> int = "%convert"
external compare : float -> float -> int = "%compare"
external round : float -> float = "round" [@@pure]
external cbrt : float -> float = "cbrt" [@@pure]
external exp2 : float -> float = "exp2" [@@pure]
external log2 : float -> float = "log2" [@@pure]
external erf : float -> float = "erf" [@@pure]
external erfc : float -> float = "erfc" [@@pure]
external next_after : float -> float -> float = "nextafter" [@@pure]
external fma : float -> float -> float -> float = "fma" [@@pure]

let exp : float -> float = exp
let expm1 : float -> float = expm1
let log : float -> float = log
let log10 : float -> float = log10
let log1p : float -> float = log1p
let cos : float -> float = cos
let sin : float -> float = sin
let tan : float -> float = tan
let acos : float -> float = acos
let asin : float -> float = asin
let atan : float -> float = atan
let cosh : float -> float = cosh
let sinh : float -> float = sinh
let tanh : float -> float = tanh
let acosh : float -> float = acosh
let asinh : float -> float = asinh
let atanh : float -> float = atanh
let pow : float -> float -> float = ( ** )
let rem : float -> float -> float = mod_float
let atan2 : float -> float -> float = atan2
let hypot : float -> float -> float = hypot
let copy_sign : float -> float -> float = copysign

open struct
  external to_bits : float -> int64 = "%bits"
  external of_bits : int64 -> float = "%bits"
end

let zero : float = 0.0
let one : float = 1.0
let minus_one : float = -1.0
let pi : float = 3.141592653589793
let infinity : float = infinity
let neg_infinity : float = neg_infinity
let nan : float = nan
let quiet_nan : float = nan
let signaling_nan : float = of_bits 0x7FF0_0000_0000_0001L
let max_float : float = max_float
let min_float : float = min_float
let epsilon : float = epsilon_float
let is_nan (x : float) : bool = x <> x
let is_finite (x : float) : bool = abs x < infinity
let is_infinite (x : float) : bool = abs x = infinity
let is_integer (x : float) : bool = is_finite x && trunc x = x
let sign_bit (x : float) : bool = to_bits x < 0L
let succ (x : float) : float = next_after x infinity
let pred (x : float) : float = next_after x neg_infinity
let classify_float (x : float) : fpclass = classify_float x
let frexp (x : float) : float * int = frexp x
let ldexp (x : float) (exponent : int) : float = ldexp x exponent
let modf (x : float) : float * float = modf x
let of_string (text : string) : float = float_of_string text
let of_string_opt (text : string) : float option = float_of_string_opt text
let to_string (x : float) : string = string_of_float x
let equal (x : float) (y : float) : bool = compare x y = 0
let seeded_hash (seed : int) (x : float) : int = Mlc_hash.seeded seed x
let hash (x : float) : int = seeded_hash 0 x

(* These put -0.0 below 0.0. The plain ones prefer a NaN to a number, and the [_num] ones the
   reverse. *)

let min (x : float) (y : float) : float =
  if x < y then x else if y < x then y else if is_nan x || (x = y && sign_bit x) then x else y

let max (x : float) (y : float) : float =
  if x > y then x else if y > x then y else if is_nan x || (x = y && sign_bit y) then x else y

let min_max (x : float) (y : float) : float * float = (min x y, max x y)

let min_num (x : float) (y : float) : float =
  if is_nan x then y else if is_nan y then x else min x y

let max_num (x : float) (y : float) : float =
  if is_nan x then y else if is_nan y then x else max x y

let min_max_num (x : float) (y : float) : float * float = (min_num x y, max_num x y)

(* Every float array is flat already, so [floatarray] is another name for [float array]. *)
module Array = struct
  include Array

  type t = floatarray

  let create (length : int) : t = create_float length
  let mem_ieee (wanted : float) (array : t) : bool = exists (fun x -> x = wanted) array
  let map_to_array (f : float -> 'a) (array : t) : 'a array = map f array
  let map_from_array (f : 'a -> float) (array : 'a array) : t = map f array
end

module ArrayLabels = struct
  include ArrayLabels

  type t = floatarray

  let create (length : int) : t = Array.create length
  let mem_ieee (wanted : float) ~(set : t) : bool = Array.mem_ieee wanted set
  let map_to_array ~(f : float -> 'a) (array : t) : 'a array = Array.map f array
  let map_from_array ~(f : 'a -> float) (array : 'a array) : t = Array.map f array
end
