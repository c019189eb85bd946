(* Atomic references. Threads of one domain change only at polls, so in a program with no other
   domain these are plain mutable cells. *)

module Mlc_representation = struct
  type 'a t = { mutable current : 'a } [@@abstract]
end

open Mlc_representation
open Mlc_shared

type 'a t = 'a Mlc_representation.t

let make (x : 'a) : 'a t = { current = x }
let make_contended (x : 'a) : 'a t = make x

let[@inline] get (cell : 'a t) : 'a =
  let seen = cell.current in
  fence ();
  seen

open struct
  let rec update_racing (cell : 'a t) (f : 'a -> 'a) : 'a =
    let previous = get cell in
    if swap cell.current previous (f previous) then previous else update_racing cell f

  let[@inline] update (cell : 'a t) (f : 'a -> 'a) : 'a =
    if has_domains () then update_racing cell f
    else
      let previous = cell.current in
      cell.current <- f previous;
      previous
end

let exchange (cell : 'a t) (x : 'a) : 'a = update cell (fun _ -> x)
let set (cell : 'a t) (x : 'a) : unit = ignore (exchange cell x)

let compare_and_set (cell : 'a t) (expected : 'a) (x : 'a) : bool =
  let seen = get cell in
  seen == expected && if has_domains () then swap cell.current seen x else (cell.current <- x; true)

let fetch_and_add (cell : int t) (amount : int) : int = update cell (fun count -> count + amount)
let incr (cell : int t) : unit = ignore (fetch_and_add cell 1)
let decr (cell : int t) : unit = ignore (fetch_and_add cell (-1))
