type ('a, 'b) either_of = [ `Left of 'a | `Right of 'b | `Neither_of_the_two | `Both_of_them of 'a * 'b ]
type _ term = Int : int -> int term | Pair : 'a term * 'b term -> ('a * 'b) term | Any : 'a * ('a -> string) -> string term
type poly = { id : 'a. 'a -> 'a; mutable count : int }
type 'a constrained = 'b list constraint 'a = 'b * _
type row = private [> `A ]
type wrapped = Wrapped of float [@@unboxed]
type +'a covariant
type !'a injective
type result = Fine
type open_type = ..
type open_type += First | Second of int
exception Failed of { code : int }

let checked = Ok Fine
let tags = function `A -> 1 | `B n -> n
let same x = match x with `A -> x | _ -> `B
let rec cyclic = function `Next rest -> cyclic rest | `Stop -> ()
let sends o = o#first + o#second 1.
let weak = ref `Start
let wide = Int64.add 1L
let table () = let t = Hashtbl.create 1 in Hashtbl.add t, Hashtbl.find t
let delayed = lazy (Queue.create () : int Queue.t)

module type S = sig type t val x : t end
module type Abstract
let unpack (type a) (module M : S with type t = a) = M.x
module Alias = List
module Make (X : S) (Y : S with type t = X.t) () = struct let both = [ X.x; Y.x ] end
module type Arrow = S -> S -> functor (X : S) -> S with type t = X.t
module Box (X : S) = struct type t = Box of X.t end
module One = struct type t = int let x = 1 end
module Boxed = Box (One)
module rec Even : sig val test : int -> bool end = struct let test n = n = 0 || Odd.test (n - 1) end
and Odd : sig val test : int -> bool end = struct let test n = n > 0 && Even.test (n - 1) end

class virtual ['a] cell (start : 'a) = object (self)
  val mutable contents = start
  method get = contents
  method copy = {< contents = self#get >}
  method virtual private check : 'a -> bool
end
class type printable = object method print : unit end
let show (p : #printable) = p#print
