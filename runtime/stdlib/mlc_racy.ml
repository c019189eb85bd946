(* For the library's mutable containers, which skip the checks that their invariants make needless.
   A race between threads can break an invariant, so a program that has threads keeps the checks. *)

open Mlc_shared

module Array = struct
  include Array

  let[@inline] unsafe_get (array : 'a array) (index : int) : 'a =
    if has_threads () then get array index else unsafe_get array index

  let[@inline] unsafe_set (array : 'a array) (index : int) (x : 'a) : unit =
    if has_threads () then set array index x else unsafe_set array index x
end

module Bytes = struct
  include Bytes

  let[@inline] unsafe_get (bytes : bytes) (index : int) : char =
    if has_domains () then get bytes index else unsafe_get bytes index

  let[@inline] unsafe_set (bytes : bytes) (index : int) (c : char) : unit =
    if has_domains () then set bytes index c else unsafe_set bytes index c

  let[@inline] unsafe_blit (source : bytes) (from : int) (target : bytes) (start : int) (count : int)
      : unit =
    if has_domains () then blit source from target start count
    else unsafe_blit source from target start count
end
