(** Turns plans into closures, and runs them. *)

val expr : Plan.expr -> Row.t -> Value.t
val rows : Plan.t -> Row.t list
