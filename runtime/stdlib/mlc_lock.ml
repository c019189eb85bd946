(* What Mutex, Condition and Semaphore share, in a program that has one thread. *)

(* OCaml compares and hashes a mutex or a condition by its address, for which [serial] stands. *)
type mutex = { serial : int; mutable is_locked : bool }
type condition = Condition of int

let[@hashed] hashed (mutex : mutex) : int = mutex.serial
let last_serial : int ref = ref 0
let new_serial () : int = incr last_serial; !last_serial

let unlock (caller : string) (mutex : mutex) : unit =
  if not mutex.is_locked then raise (Sys_error (caller ^ ": Operation not permitted"));
  mutex.is_locked <- false

open struct
  external await_signal : unit -> unit = "mlc_system_await_signal"
end

(* With no other thread, only a signal's handler can change what the caller is waiting for. *)
let wait () : unit =
  await_signal ();
  Mlc_io.poll ()
