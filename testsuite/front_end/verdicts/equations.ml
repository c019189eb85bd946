(* accepted *)
type _ t = Int : int t | Pair : 'a t * 'b t -> ('a * 'b) t
let rec zero : type a. a t -> a = function Int -> 0 | Pair (a, b) -> (zero a, zero b)

(* refused: expected *)
type _ t = Int : int t | Bool : bool t
let zero = function Int -> 0 | Bool -> false

(* refused: expected *)
type _ t = Int : int t | Bool : bool t
let zero (type a) (t : a t) : a = match t with Int -> false | Bool -> false

(* accepted *)
type _ t = Int : int t
let positive (type a) (t : a t) (x : a) = match t with Int -> x > 0

(* refused: is ambiguous outside this case *)
type _ t = Int : int t
let clamp (type a) (t : a t) (x : a) = match t with Int -> if x > 0 then x else 0

(* accepted *)
type _ t = Int : int t
let clamp (type a) (t : a t) (x : a) = match t with Int -> (if x > 0 then x else 0 : a)

(* refused: expected *)
type _ t = Int : int t
let f (type a) (t : a t) (x : a) = (match t with Int -> ()); x + 1

(* refused: would escape its scope *)
type any = Any : 'a -> any
let contents (Any x) = x

(* refused: would escape its scope *)
type any = Any : 'a -> any
let keep r a = let (Any x) = a in r := [ x ]

(* accepted *)
type shown = Shown : 'a * ('a -> string) -> shown
let show s = let (Shown (x, show)) = s in show x

(* refused: expected *)
type shown = Shown : 'a * ('a -> string) -> shown
let mix (Shown (x, _)) (Shown (_, show)) = show x

(* accepted *)
type (_, _) eq = Refl : ('a, 'a) eq
let cast (type a b) (eq : (a, b) eq) (x : a) : b = let Refl = eq in x

(* accepted *)
type (_, _) eq = Refl : ('a, 'a) eq
let element (type a b) (Refl : (a list, b list) eq) : (a, b) eq = Refl

(* refused: expected *)
type (_, _) eq = Refl : ('a, 'a) eq
module F (M : sig type 'a t end) = struct
  let element (type a b) (Refl : (a M.t, b M.t) eq) : (a, b) eq = Refl
end

(* refused: more parameters than its type shows *)
type (_, _) eq = Refl : ('a, 'a) eq
let f : type a. (a, int -> int) eq -> a = fun Refl x -> x

(* accepted *)
type _ t = Char : char t
let print (type a) (Char : a t) (x : a) = print_char x
