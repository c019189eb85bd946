(* accepted *)
type t = < next : t > and u = [ `Next of u ]

(* refused: contains itself *)
type t = int * u and u = t list

(* refused: contains itself *)
type 'a t = A of 'a and u = u t

(* accepted *)
type 'a ignored = int
type t = t ignored

(* refused: contains itself *)
type 'a inner = 'b constraint 'a = < m : 'b >
type t = < m : t > inner

(* refused: keep its arguments *)
type 'a t = [ `Deeper of 'a list t ]

(* refused: keep its arguments *)
type 'a t = < m : 'a u > and 'a u = < n : int t >

(* accepted *)
type 'a t = Deeper of 'a list t

(* refused: not a parameter *)
type t = [> `A ]

(* refused: not a parameter *)
type t = A of < m : int; .. >

(* accepted *)
type 'a t = 'b list constraint 'a = 'b * int
let x : (char * int) t = [ 'c' ]

(* refused: does not meet the constraints *)
type 'a t = A of 'a constraint 'a = int and u = float t

(* refused: as its result *)
type 'a t = A : int list

(* refused: not a parameter *)
type _ t = A : 'a. 'a * 'b -> 'a t

(* accepted *)
type +'a t = unit -> 'a
type -'a u = 'a -> unit
type +'a v = 'a u u

(* refused: variance that is written *)
type +'a t = A of 'a u and 'a u = { mutable contents : 'a t -> unit; other : 'a -> unit }

(* refused: cannot be marked *)
type +_ t = Int : int t

(* accepted *)
type +_ t = Any : 'a -> 'a t

(* refused: not injective *)
type !'a t = int

(* refused: do not determine *)
type 'a hidden
type _ t = A : 'a -> 'a hidden t

(* accepted *)
type !'a shown
type _ t = A : 'a -> 'a shown t

(* refused: do not show the variance *)
type +'a t = 'b -> unit constraint 'a = 'b list

(* accepted *)
type t = A | B [@@immediate]
type u = t [@@immediate]
type v = V of u [@@unboxed] [@@immediate]

(* refused: marked immediate *)
type t = string [@@immediate]

(* refused: cannot be unboxed *)
type t = A of int | B [@@unboxed]

(* refused: cannot be unboxed *)
type t = { mutable x : int } [@@unboxed]

(* refused: cannot be unboxed *)
type any = Any : 'a -> any [@@unboxed]

(* accepted *)
type any = Any : 'a list -> any [@@unboxed]

(* refused: no row variable *)
type t = private [< `A > `A ]

(* refused: does not repeat *)
type ('a, 'b) t = A of 'a
type ('a, 'b) u = ('b, 'a) t = A of 'b

(* accepted *)
type _ t = Int : int t
type 'a u = 'a t = Int : int u

(* refused: is private *)
type t = private ..
type t += A

(* accepted *)
type _ t = ..
type _ t += Int : int t
type _ t += Same = Int

(* refused: is private *)
type t = ..
type t += private A
type t += B = A

(* refused: not a parameter *)
exception E of 'a

(* accepted *)
exception E : 'a * ('a -> string) -> exn

(* refused: variance that is written *)
type +'a t = ..
type 'a t += Sink of ('a -> unit)

(* refused: cannot be here *)
external f : (string[@unboxed]) -> int = "a" "b"

(* refused: cannot be here *)
external f : (float[@unboxed]) list -> int = "a" "b"

(* accepted *)
external f : (float[@unboxed]) -> (int[@untagged]) = "a" "b" [@@noalloc]

(* refused: abbreviation *)
type 'a t = 'a constraint 'a = int t

(* refused: do not determine *)
type 'a hidden
type 'a u = unit constraint 'a = 'b hidden
type _ t = A : 'a -> 'a u t

(* refused: does not meet the constraints *)
type 'o is_object = < .. > as 'o and ('k, 'l) t = 'l constraint 'k = 'l is_object
