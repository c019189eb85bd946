type t

val make : unit -> t
