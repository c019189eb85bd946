(* What [lazy] expressions and patterns stand for. The value sits in the suspension itself, so
   forcing allocates nothing; it is unset until the progress is [Forced]. *)

open Mlc_types

type 'a t = 'a lazy_t

external unset : unit -> 'a = "%unset"

exception Undefined

let make (compute : unit -> 'a) : 'a t = { progress = Delayed compute; value = unset () }
let from_val (value : 'a) : 'a t = { progress = Forced; value }

let is_val (suspension : 'a t) : bool =
  match suspension.progress with Forced -> true | Forcing | Delayed _ -> false

let evaluate (suspension : 'a t) : unit =
  match suspension.progress with
  | Forced -> ()
  | Forcing -> raise Undefined
  | Delayed compute -> (
      suspension.progress <- Forcing;
      match compute () with
      | value ->
          suspension.value <- value;
          suspension.progress <- Forced
      | exception failure ->
          suspension.progress <- Delayed (fun () -> raise failure);
          raise failure)

let force (suspension : 'a t) : 'a =
  if not (is_val suspension) then evaluate suspension;
  suspension.value

let map_val (f : 'a -> 'b) (suspension : 'a t) : 'b t =
  if is_val suspension then from_val (f suspension.value) else make (fun () -> f (force suspension))

(* Stands in for a lazy value of a recursive module that has not been evaluated. *)
let[@hook "join_lazy"] join (get : unit -> 'a t) : 'a t = make (fun () -> force (get ()))

type 'a seen = Value of 'a | Waiting of int [@@transparent]

(* A forced suspension hashes as its value does. *)
let[@hashed] hashed (suspension : 'a t) : 'a seen =
  if is_val suspension then Value suspension.value else Waiting 0
