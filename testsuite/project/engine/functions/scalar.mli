(** The functions on single values. Each module that defines some registers them when it starts. *)

(** How the type ['a] of OCaml stands for a value of SQL. *)
type _ kind =
  | Int : int kind
  | Real : float kind
  | Text : string kind
  | Day : Date.t kind
  | Any : Value.t kind

type _ signature =
  | Returns : 'a kind -> 'a signature
  | ( :: ) : 'a kind * 'b signature -> ('a -> 'b) signature

(** The result is null if any argument is. One name may have several arities. *)
val define : string -> 'f signature -> 'f -> unit

(** A function that takes any number of arguments, nulls too. *)
val define_variadic : string -> (Value.t list -> Value.t) -> unit

val find : string -> arity:int -> Value.t list -> Value.t
