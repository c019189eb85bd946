module type Ordered = sig
  type t

  val compare : t -> t -> int
end

module Heap (Item : Ordered) = struct
  type t = Empty | Node of Item.t * t list

  let top = function Empty -> None | Node (item, _) -> Some item
end

module Counter : sig
  type t

  val zero : t
end = struct
  type t = int

  let zero = 0
end

module Numbers = Heap (Int)
module L = List
