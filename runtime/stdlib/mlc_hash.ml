(* The structural hash, apart from Hashtbl so that a module can offer [hash] without loading it. *)

(* Takes how many meaningful values to mix, how many values to visit, and a seed. *)
external limited : int -> int -> int -> 'a -> int = "%hash"

let seeded (seed : int) (value : 'a) : int = limited 10 100 seed value

external entropy : unit -> int = "mlc_system_entropy"

let random_seed () : int = entropy () land 0x3FFF_FFFF

(* How many buckets have each length. *)
let histogram (lengths : int array) : int array =
  let counts = Array.make (Array.fold_left max 0 lengths + 1) 0 in
  Array.iter (fun length -> counts.(length) <- counts.(length) + 1) lengths;
  counts
