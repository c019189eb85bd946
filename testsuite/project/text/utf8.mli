(** Text as a sequence of characters. A byte that is not UTF-8 counts as one. *)

val characters : string -> Uchar.t array
val length : string -> int

(** [count] characters from [first], which counts from 0. Both are clamped. *)
val slice : string -> first:int -> count:int -> string

val reverse : string -> string

(** How many columns of a terminal it takes. *)
val width : string -> int

val pad : [ `Left | `Right ] -> width:int -> string -> string

(** The fewest insertions, deletions and replacements that turn one into the other. *)
val distance : string -> string -> int
