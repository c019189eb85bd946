type t = Null | Bool of bool | Int of int | Real of float | Text of string | Date of Date.t

val of_literal : Ast.literal -> t
val kind : t -> Ast.kind option

(** A null is the empty string. *)
val to_string : t -> string

val parse : Ast.kind -> string -> t option
val cast : Ast.kind -> t -> t
val to_float : t -> float

(** A total order, in which nulls come first and [1] equals [1.0]. *)
val compare : t -> t -> int

val hash : t -> int

(** [None] is SQL's "unknown". *)
val truth : t -> bool option

val is_true : t -> bool
val apply : Ast.operator -> t -> t -> t
