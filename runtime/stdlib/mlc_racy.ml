(* Accesses that are safe only because two mutable fields agree:

     if buffer.used < buffer.capacity then set_byte buffer.store buffer.used c

   Another thread may change either field in between. So a program that has threads checks these
   accesses, and any other does not. *)

open Mlc_shared

open struct
  external checked_get : 'a array -> int -> 'a = "%array_safe_get"
  external checked_set : 'a array -> int -> 'a -> unit = "%array_safe_set"
  external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
  external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
  external checked_get_byte : bytes -> int -> char = "%array_safe_get"
  external checked_set_byte : bytes -> int -> char -> unit = "%array_safe_set"
  external unsafe_get_byte : bytes -> int -> char = "%array_unsafe_get"
  external unsafe_set_byte : bytes -> int -> char -> unit = "%array_unsafe_set"
  external unsafe_blit : bytes -> int -> bytes -> int -> int -> unit = "%array_blit"
  external length : bytes -> int = "%array_length"
end

let[@inline never] fail () : 'a = invalid_arg "unsynchronized concurrent change"

(* For what only a race can make false. *)
let[@inline] require (holds : bool) : unit = if has_threads () && not holds then fail ()

let[@inline] get (array : 'a array) (index : int) : 'a =
  if has_threads () then checked_get array index else unsafe_get array index

let[@inline] set (array : 'a array) (index : int) (x : 'a) : unit =
  if has_threads () then checked_set array index x else unsafe_set array index x

let[@inline] get_byte (bytes : bytes) (index : int) : char =
  if has_threads () then checked_get_byte bytes index else unsafe_get_byte bytes index

let[@inline] set_byte (bytes : bytes) (index : int) (c : char) : unit =
  if has_threads () then checked_set_byte bytes index c else unsafe_set_byte bytes index c

let[@inline] require_range (bytes : bytes) (start : int) (count : int) : unit =
  require (Mlc_slice.fits start count (length bytes))

let[@inline] blit (source : bytes) (from : int) (target : bytes) (start : int) (count : int) : unit =
  require_range source from count;
  require_range target start count;
  unsafe_blit source from target start count

(* ---- Elements that are not in use, which a race may read ---- *)

open struct
  external is_unset : 'a -> bool = "%is_unset"
  external is_uniform : 'a -> bool = "%is_uniform"
  external makes_uniform : unit -> bool = "%makes_uniform"
  external is_same : 'a -> 'a -> bool = "%same_bits"
  external retype : string -> 'a = "%identity"

  (* An unset uniform value is (), which could be an element too. *)
  let uniform_vacancy : string = "\000Mlc_racy.vacancy"
end

let[@inline] vacancy () : 'a =
  if not (has_threads ()) then Mlc_slice.unset ()
  else if makes_uniform () then retype uniform_vacancy
  else Mlc_slice.unset ()

(* A vacancy passes only if it is a value of its type too, such as 0. *)
let[@inline] require_element (x : 'a) : unit =
  if has_threads () then
    if is_uniform x then require (not (is_same x (retype uniform_vacancy)))
    else require (not (is_unset x))
