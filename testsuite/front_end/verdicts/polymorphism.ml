(* accepted *)
type 'a nest = Nil | Cons of 'a * ('a * 'a) nest
let rec depth : 'a. 'a nest -> int = function Nil -> 0 | Cons (_, rest) -> 1 + depth rest

(* refused: infinite type *)
type 'a nest = Nil | Cons of 'a * ('a * 'a) nest
let rec depth = function Nil -> 0 | Cons (_, rest) -> 1 + depth rest

(* refused: appears twice *)
type _ Effect.t += Tell : int -> unit Effect.t
let run f = try f () with effect Tell k, k -> ()

(* refused: less general *)
let first : 'a 'b. 'a -> 'b -> 'a = fun x y -> if true then x else y

(* refused: cannot be as polymorphic *)
let id : 'a. 'a -> 'a = Fun.id Fun.id

(* accepted *)
let empty : 'a. 'a list = List.rev []

(* accepted *)
type id = { id : 'a. 'a -> 'a }
let both { id } = (id 1, id "")
let _ = both { id = (fun x -> x) }

(* refused: less general *)
type id = { id : 'a. 'a -> 'a }
let constant y = { id = (fun _ -> y) }

(* refused: less general *)
type cell = { mutable id : 'a. 'a -> 'a }
let set cell = cell.id <- succ

(* accepted *)
let _ = match Fun.id with id -> (id 1, id "")

(* refused: expected *)
let _ = match ref [] with r -> r := [ 1 ]; r := [ "" ]

(* accepted *)
let delayed = lazy (fun x -> x)
let _ = (Lazy.force delayed 1, Lazy.force delayed "")

(* refused: expected *)
let delayed = lazy (ref [])
let _ = Lazy.force delayed := [ 1 ]; Lazy.force delayed := [ "" ]

(* accepted *)
let f ~x ~y = y
let g = f ~y:Fun.id
let _ = (g ~x:1 1, g ~x:"" "")

(* refused: would escape its scope *)
let f r (type a) (x : a) = r := x

(* refused: different orders *)
let f g = g ~x:1 ~y:2 + g ~y:2 ~x:1

(* accepted *)
let f (g : x:int -> y:int -> int) = g ~x:1 ~y:2 + g ~y:2 ~x:1

(* accepted *)
type ('a, 'b) t = A of { x : 'a } | B of 'b
let map f = function A r -> A r | B b -> B (f b)
let _ : (int, int) t -> (int, string) t = map string_of_int

(* refused: takes an inline record *)
type t = A of { x : int }
let _ = A (assert false)

(* refused: is not known *)
let _ = (module List)

(* refused: cannot be unpacked *)
module type S = sig end
let (module M : S) = (module List : S)

(* accepted *)
type _ Effect.t += Ask : int Effect.t
let run f = match f () with x -> [ x ] | effect Ask, k -> Effect.Deep.continue k 1

(* refused: expected *)
type _ Effect.t += Ask : int Effect.t
let run f = try f () with effect Ask, k -> Effect.Deep.continue k ""

(* refused: less general *)
let first : 'a. 'a list -> _ = List.hd

(* accepted *)
module M : sig
  type f
  val succ : f
  external ( @@ ) : f -> int -> int = "%apply"
end = struct
  type f = int -> int
  let succ = succ
  external ( @@ ) : f -> int -> int = "%apply"
end
let _ = M.(succ @@ 0)

(* accepted *)
type t = float
type u = float
let f (a : t) (b : u) c =
  let g (x : u) (y : t) = if c then x else y in
  if c then g a b else if c then a else g b a

(* accepted *)
module M = struct
  type a = { x : int } and b = { x : float }
  let first r = r.x + 1
end
let last r = r.M.x +. 1.

(* refused: cannot be defined *)
let ( ## ) a b = a + b
