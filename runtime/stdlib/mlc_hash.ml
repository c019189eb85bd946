(* The structural hash, apart from Hashtbl so that a module can offer [hash] without loading it. *)

(* Takes how many meaningful values to mix, how many values to visit, and a seed. *)
external limited : int -> int -> int -> 'a -> int = "%hash"

let seeded (seed : int) (value : 'a) : int = limited 10 100 seed value
