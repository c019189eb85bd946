(* accepted *)
let f (x : [ `A ] list) = (x :> [ `A | `B ] list)

(* refused: cannot be coerced *)
let f (x : [ `A ] ref) = (x : [ `A ] ref :> [ `A | `B ] ref)

(* accepted *)
let f x = (x : [ `A | `B ] -> < x : int; y : int > :> [ `A ] -> < x : int >)

(* refused: cannot be coerced *)
let f x = (x : < x : int > :> < x : int; y : int >)

(* accepted *)
type t = private int
let f (x : t list) = (x :> int list)

(* refused: cannot be coerced *)
type t = private int
let f (x : int) = (x :> t)

(* accepted *)
type t = [ `A | `B of t ]
type u = [ `A | `B of u | `C ]
let f x = (x : t :> u)

(* accepted *)
let f x = (x :> < x : int >)
let _ = f (object method x = 1 method y = 2 end)

(* accepted *)
class type c = object ('self) method copy : 'self end
let f x = (x :> c)
let _ = f (object method copy = {<>} method other = 1 end)

(* accepted *)
let f x = (x : < id : 'a. 'a -> 'a > :> < id : int -> int >)

(* accepted *)
module type S = sig type t val x : t end
let f x = (x : (module S with type t = int) :> (module S))
