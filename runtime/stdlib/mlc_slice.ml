(* What the library's array-backed containers share. *)

(* Whether [count] elements from [start] lie within a container of this [length]. *)
let fits (start : int) (count : int) (length : int) : bool =
  start lor count >= 0 && start <= length - count

(* Stands in an element that is not in use, and keeps nothing alive. *)
external unset : unit -> 'a = "%unset"

(* Like [Array.make], for an array whose elements will all be replaced, and so stay flat. *)
external make_room : int -> 'a -> 'a array = "%array_make_flat"
