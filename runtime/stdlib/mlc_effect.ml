(* What a [match] or [try] with [effect] cases becomes. *)

include Effect.Mlc_handlers
