(* Condition variables. There is one thread, so no other is ever waiting. *)

type t = Mlc_lock.condition

let create () : t = Condition (Mlc_lock.new_serial ())
let signal (_ : t) : unit = ()
let broadcast (_ : t) : unit = ()

(* Returns after any signal that has a handler, since a wait may always end early. *)
let wait (_ : t) (mutex : Mutex.t) : unit =
  Mlc_lock.unlock "Condition.wait" mutex;
  match Mlc_lock.wait () with
  | () -> Mutex.lock mutex
  | exception failure -> Mutex.lock mutex; raise failure
