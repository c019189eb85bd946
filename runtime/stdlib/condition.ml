(* Condition variables. *)

open Mlc_shared
open Mlc_lock

type t = condition

let create () : t = { number = new_serial (); waiters = Atomic.make 0 }

open struct
  external await_signal : unit -> unit = "mlc_system_await_signal"

  let notify (condition : t) ~(all : bool) : unit =
    if has_threads () && Atomic.get condition.waiters > 0 then wake condition.number ~all

  (* With no other thread, only a signal's handler can change what the caller is waiting for. *)
  let wait_alone (mutex : Mutex.t) : unit =
    release mutex;
    match await_signal (); Mlc_io.poll () with
    | () -> Mutex.lock mutex
    | exception failure -> Mutex.lock mutex; raise failure
end

let signal (condition : t) : unit = notify condition ~all:false
let broadcast (condition : t) : unit = notify condition ~all:true

let wait (condition : t) (mutex : Mutex.t) : unit =
  require_owner "Condition.wait" mutex;
  if has_threads () then (
    Atomic.incr condition.waiters;
    prepare_to_wait condition.number;
    release mutex;
    wait ();
    Atomic.decr condition.waiters;
    Mutex.lock mutex)
  else wait_alone mutex
