(* The type with one value. *)

type t = unit = ()

let equal (_ : t) (_ : t) : bool = true
let compare (_ : t) (_ : t) : int = 0
let to_string (_ : t) : string = "()"
