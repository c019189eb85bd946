(* What [lazy] expressions and patterns stand for. The value sits in the suspension itself, so
   forcing allocates nothing; it is unset until the progress is [Forced].

   Marshal writes only the result of a forced value, so a uniform one may be that result itself. *)

open Mlc_types

type 'a t = 'a lazy_t

external raise_again : exn -> 'a = "%reraise"
external unset : unit -> 'a = "%unset"
external is_uniform : 'a -> bool = "%is_uniform"
external cast : 'a -> 'b = "%identity"
external is_immediate : 'a t -> bool = "%obj_is_int"
external stored_tag : 'a t -> int = "%obj_tag"

exception Undefined

let make (compute : unit -> 'a) : 'a t = { progress = Delayed compute; value = unset () }
[@@role "stores"]

let from_val (value : 'a) : 'a t = { progress = Forced; value } [@@role "returns"]

let lazy_tag : int = 246
let is_bare (value : 'a t) : bool = is_immediate value || stored_tag value <> lazy_tag

let is_forced (suspension : 'a t) : bool =
  match suspension.progress with
  | Forced -> Mlc_shared.fence (); true
  | Forcing | Delayed _ -> false

let is_val (value : 'a t) : bool =
  if is_uniform value then is_bare value || is_forced value else is_forced value

(* Fails if another domain has changed the progress first. *)
let[@inline] advance (suspension : 'a t) ~(from : 'a progress) (next : 'a progress) : bool =
  if Mlc_shared.has_domains () then Mlc_shared.swap suspension.progress from next
  else (suspension.progress <- next; true)

let evaluate (suspension : 'a t) : unit =
  match suspension.progress with
  | Forced -> Mlc_shared.fence ()
  | Forcing -> raise Undefined
  | Delayed compute as delayed -> (
      if not (advance suspension ~from:delayed Forcing) then raise Undefined;
      match compute () with
      | value ->
          suspension.value <- value;
          ignore (advance suspension ~from:Forcing Forced)
      | exception failure ->
          suspension.progress <- Delayed (fun () -> raise_again failure);
          raise failure)

let[@inline] force_block (suspension : 'a t) : 'a =
  if not (is_forced suspension) then evaluate suspension;
  suspension.value

let force (value : 'a t) : 'a =
  if is_uniform value then if is_bare value then cast value else force_block value
  else force_block value

let map_val (f : 'a -> 'b) (value : 'a t) : 'b t =
  if is_val value then from_val (f (force value)) else make (fun () -> f (force value))

(* Stands in for a lazy value of a recursive module that has not been evaluated. *)
let[@hook "join_lazy"] join (get : unit -> 'a t) : 'a t = make (fun () -> force (get ()))

type 'a seen = Value of 'a | Waiting of int [@@transparent]

(* A forced suspension hashes as its value does. *)
let[@hashed] [@specialised] hashed (suspension : 'a t) : 'a seen =
  if is_forced suspension then Value suspension.value else Waiting 0
