(** Days of the Gregorian calendar, in the years 1 to 9999. *)

type t = private int

(** From [2024-02-29]. *)
val parse : string -> t option

val to_string : t -> string
val parts : t -> int * int * int
val add : t -> int -> t

(** From 1 for Monday to 7 for Sunday. *)
val weekday : t -> int
