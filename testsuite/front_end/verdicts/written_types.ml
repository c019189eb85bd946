(* accepted *)
type t = [ `A | `B of int ]
type u = [ t | `C ]
let f : [< u > `A ] -> int = function `A -> 0 | `B n -> n | `C -> 1

(* refused: cannot be included *)
type t = [ int | `A ]

(* refused: not yet completely defined *)
type t = [ `A ] and u = [ t | `B ]

(* refused: given two types *)
type t = [ `A of int | `A of float ]

(* refused: given two types *)
type t = < m : int; m : float >

(* refused: is not allowed *)
let f (x : [< `A > `B ]) = x

(* refused: must have one type *)
type t = [ `A of int & float ]

(* refused: same number *)
type t = [ `Flwcns | `Vndshx ]

(* accepted *)
type point = < x : int >
type pixel = < point; colour : string >
let x (p : pixel) = p#x

(* refused: cannot be included *)
type 'a t = < x : int; .. > as 'a
let f (x : < _ t; y : int >) = x

(* accepted *)
type t = { get : 'o. (< x : int; .. > as 'o) -> int }

(* accepted *)
type t = { get : 'a. (< x : 'a > as 'o) -> 'o }

(* refused: cannot stand for every type *)
type t = { get : 'a. (int as 'a) -> int }

(* refused: cannot stand for every type *)
type t = { get : 'a 'b. ('a as 'b) -> int }

(* refused: cannot be named *)
let f (x : '_a) = x

(* refused: cannot be used under *)
let f : type a. a -> 'a = fun x -> x

(* accepted *)
module M = struct type t = int end
let x : M.(t list) = [ 1 ]

(* refused: appears twice *)
module type S = sig type t end
type t = (module S with type t = int and type t = int)
