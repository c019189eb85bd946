(** The functions that sum up many rows. They pass over nulls. *)

type accumulator = < add : Value.t -> unit ; result : Value.t >

val exists : string -> bool
val start : string -> is_distinct:bool -> accumulator
