(* What Mutex and Condition share. threads/waiting.c keeps the lists of waiting threads, by number. *)

open Mlc_shared

type state = Free | Held | Contended

(* OCaml compares and hashes a mutex or a condition by its address, for which [serial] stands. *)
type mutex = { serial : int; mutable state : state; mutable owner : int } [@@abstract]
type condition = { number : int; waiters : int Atomic.t } [@@abstract]

let[@hashed] hashed_mutex (mutex : mutex) : int = mutex.serial
let[@hashed] hashed_condition (condition : condition) : int = condition.number
let last_serial : int Atomic.t = Atomic.make 0
let new_serial () : int = Atomic.fetch_and_add last_serial 1

(* No poll may come between the first of these and one of the next two. *)
external prepare_to_wait : int -> unit = "mlc_wait_prepare"
external wait : unit -> unit = "mlc_wait_until_woken"
external cancel_wait : unit -> unit = "mlc_wait_cancel"
external wake : int -> all:bool -> unit = "mlc_wait_wake"
external relax : unit -> unit = "mlc_own_relax"

open struct
  external own_thread : unit -> int = "mlc_own_thread_id"
end

let nobody : int = -1
let self () : int = if has_threads () then own_thread () else 0

let require_owner (caller : string) (mutex : mutex) : unit =
  if mutex.owner <> self () then raise (Sys_error (caller ^ ": Operation not permitted"))

let release (mutex : mutex) : unit =
  mutex.owner <- nobody;
  if (not (swap mutex.state Held Free)) && has_threads () then (
    ignore (swap mutex.state Contended Free);
    wake mutex.serial ~all:false)
