(* Locks. Taking a free one, or giving up one that no thread waits for, does not call the runtime. *)

open Mlc_shared
open Mlc_lock

type t = mutex

let create () : t = { serial = new_serial (); state = Free; owner = nobody }
let try_lock (mutex : t) : bool = swap mutex.state Free Held && (mutex.owner <- self (); true)

open struct
  (* Another domain usually gives a lock up sooner than this one could go to sleep. *)
  let rec spin (mutex : t) (attempts : int) : bool =
    attempts > 0 && (relax (); try_lock mutex || spin mutex (attempts - 1))

  (* Others may be waiting too, so this takes the lock as a contended one. *)
  let rec await (mutex : t) : unit =
    prepare_to_wait mutex.serial;
    if swap mutex.state Free Contended then (
      cancel_wait ();
      mutex.owner <- self ())
    else (
      if swap mutex.state Held Contended || swap mutex.state Contended Contended then wait ()
      else cancel_wait ();
      await mutex)
end

let lock (mutex : t) : unit =
  if not (try_lock mutex) then
    if (not (has_threads ())) || mutex.owner = self () then
      raise (Sys_error "Mutex.lock: Resource deadlock avoided")
    else if not (has_domains () && spin mutex 100) then await mutex

let unlock (mutex : t) : unit =
  require_owner "Mutex.unlock" mutex;
  release mutex

let protect (mutex : t) (action : unit -> 'a) : 'a =
  lock mutex;
  match action () with
  | result -> unlock mutex; result
  | exception failure -> unlock mutex; raise failure
