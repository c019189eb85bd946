(* What a [match] or [try] with [effect] cases becomes. No back end has these primitives yet, so a
   program that reaches one is checked, and then refused. *)

(* The computation, and what to do with its result, its exception and each of its effects. *)
external handle :
  (unit -> 'a) -> ('a -> 'b) -> (exn -> 'b) -> ('c eff -> ('c, 'b) continuation -> 'b) -> 'b
  = "%handle_effects"

(* Passes an effect that no case matched to the next handler out. *)
external forward : 'a eff -> ('a, 'b) continuation -> 'b = "%forward_effect"
