(* Truth values. *)

type t = bool = false | true

external not : bool -> bool = "%not"
external ( && ) : bool -> bool -> bool = "%sequand"
external ( || ) : bool -> bool -> bool = "%sequor"
external equal : bool -> bool -> bool = "%equal"
external compare : bool -> bool -> int = "%compare"

let to_int (truth : bool) : int = if truth then 1 else 0
let to_float (truth : bool) : float = if truth then 1. else 0.
let to_string (truth : bool) : string = string_of_bool truth
let seeded_hash (seed : int) (truth : bool) : int = Mlc_hash.seeded seed truth
let hash (truth : bool) : int = Mlc_hash.seeded 0 truth
