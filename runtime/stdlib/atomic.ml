(* Atomic references. A program has one thread, so they are plain mutable cells. *)

module Mlc_representation = struct
  type 'a t = { mutable current : 'a }
end

open Mlc_representation

type 'a t = 'a Mlc_representation.t

let make (x : 'a) : 'a t = { current = x }
let make_contended (x : 'a) : 'a t = make x
let get (cell : 'a t) : 'a = cell.current
let set (cell : 'a t) (x : 'a) : unit = cell.current <- x

let exchange (cell : 'a t) (x : 'a) : 'a =
  let previous = get cell in
  set cell x;
  previous

let compare_and_set (cell : 'a t) (expected : 'a) (x : 'a) : bool =
  let unchanged = get cell == expected in
  if unchanged then set cell x;
  unchanged

let fetch_and_add (cell : int t) (amount : int) : int = exchange cell (get cell + amount)
let incr (cell : int t) : unit = set cell (get cell + 1)
let decr (cell : int t) : unit = set cell (get cell - 1)
