(* Locks. There is one thread, so waiting for a lock would be waiting for oneself. *)

type t = Mlc_lock.mutex

let create () : t = { serial = Mlc_lock.new_serial (); is_locked = false }
let try_lock (mutex : t) : bool = (not mutex.is_locked) && (mutex.is_locked <- true; true)

let lock (mutex : t) : unit =
  if not (try_lock mutex) then raise (Sys_error "Mutex.lock: Resource deadlock avoided")

let unlock (mutex : t) : unit = Mlc_lock.unlock "Mutex.unlock" mutex

let protect (mutex : t) (action : unit -> 'a) : 'a =
  lock mutex;
  match action () with
  | result -> unlock mutex; result
  | exception failure -> unlock mutex; raise failure
