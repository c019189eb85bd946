(* Fibers, on which Effect builds its handlers. runtime/fibers/switch.c is the other side.

   A parent resumes a fiber with an answer, and waits until that suspends with an effect, or
   finishes. Each switch carries one word, so an exception takes two: the answer [failure_follows],
   to which the fiber replies at once, and then the exception itself. *)

type t = mlc_fiber
type _ eff += Finished : 'a eff

open struct
  external uniform : 'a -> mlc_any = "%identity"
  external typed : mlc_any -> 'a = "%identity"
  external is_same : 'a -> 'a -> bool = "%same_bits"
  external create : int64 -> t = "mlc_value_fiber_create"

  (* Each takes a target, a message, and what it gives if there is no fiber to go to. *)
  external send_answer : t -> mlc_any -> mlc_any -> 'a eff = "mlc_value_fiber_switch"
  external send_failure : t -> exn -> mlc_any -> 'a eff = "mlc_value_fiber_switch"
  external send_effect : mlc_any -> 'a eff -> mlc_any -> mlc_any = "mlc_value_fiber_switch"
  external ask_for_failure : mlc_any -> 'a eff -> exn -> exn = "mlc_value_fiber_switch"

  let to_suspend : mlc_any = uniform 0
  let to_finish : mlc_any = uniform 1
  let nothing : mlc_any = uniform ()
  let failure_follows : mlc_any = uniform (ref ())
end

external raise_again : exn -> 'a = "%reraise"
external callstack : t -> int -> Mlc_trace.t = "mlc_value_fiber_callstack"

let create () : t = create Mlc_entry.address
let is_finished (outcome : 'a eff) : bool = is_same outcome Finished

(* The next three give the effect at which the fiber stops, or else [Finished]. *)
let start (fiber : t) (task : unit -> unit) : 'a eff =
  let run_and_finish () = task (); ignore (send_effect to_finish Finished nothing) in
  send_answer fiber (uniform run_and_finish) nothing

let[@inline] answer (fiber : t) (value : 'v) : 'a eff = send_answer fiber (uniform value) nothing

let fail (fiber : t) (failure : exn) : 'a eff =
  ignore (send_answer fiber failure_follows nothing);
  send_failure fiber failure nothing

(* Hands an effect to the parent, and waits for the answer. *)
let[@inline] suspend (performed : 'a eff) ~(if_orphan : 'a eff -> exn) : 'a =
  let answer = send_effect to_suspend performed failure_follows in
  if is_same answer failure_follows then
    raise_again (ask_for_failure to_suspend performed (if_orphan performed))
  else typed answer
