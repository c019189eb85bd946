(* Stores and statistics are chosen at run time, as first-class modules. *)
module type Store = sig
  type t
  val name : string
  val empty : unit -> t
  val add : int -> float -> t -> t
  val find : int -> t -> float option
end
module Ints = Map.Make (Int)
module Tree = struct
  type t = float Ints.t
  let name = "tree" and empty () = Ints.empty and add = Ints.add and find = Ints.find_opt
end
module Table = struct
  type t = (int, float) Hashtbl.t
  let name = "table" and empty () = Hashtbl.create 16
  let add key x table = Hashtbl.replace table key x; table
  let find key table = Hashtbl.find_opt table key
end
let direct size : (module Store) = (module struct
  type t = float option array
  let name = "array" and empty () = Array.make size None
  let add key x slots = slots.(key) <- Some x; slots
  let find key slots = slots.(key)
end)

module type Statistic = sig
  type state
  val start : state
  val step : state -> float -> state
  val result : state -> float
end
module Mean = struct
  type state = int * float
  let start = (0, 0.) and step (n, s) x = (n + 1, s +. x) and result (n, s) = s /. float n
end
module Spread = struct
  type state = { low : float; high : float }
  let start = { low = infinity; high = neg_infinity }
  let step s (x : float) = { low = (if x < s.low then x else s.low); high = (if x > s.high then x else s.high) }
  let result s = s.high -. s.low
end
let smoothed rate : (module Statistic) = (module struct
  type state = float
  let start = 0. and step s x = s +. (rate *. (x -. s)) and result s = s
end)

module type Number = sig type t val of_int : int -> t val add : t -> t -> t val mul : t -> t -> t end
let horner (type a) (module N : Number with type t = a) (terms : int list) (x : a) =
  List.fold_left (fun s c -> N.add (N.mul s x) (N.of_int c)) (N.of_int 0) terms

let seed = ref 5
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3FFFFFFF; (!seed lsr 8) mod n

let balances (module S : Store) payments =
  let pay store (key, x) = S.add key (x +. Option.value (S.find key store) ~default:0.) store in
  let store = List.fold_left pay (S.empty ()) payments in
  List.filter_map (fun (key, _) -> S.find key store) payments

let summarise samples (module S : Statistic) = S.result (List.fold_left S.step S.start samples)

let () =
  let stores = [ (module Tree : Store); (module Table); direct 64 ] in
  let statistics = [ (module Mean : Statistic); (module Spread); smoothed 0.25 ] in
  let total = ref 0. and terms = List.init 200 (fun i -> i mod 7) in
  for _ = 1 to read_int () do
    let payments = List.init 400 (fun _ -> let key = random 64 in (key, float (random 100) /. 8.)) in
    List.iter (fun store ->
        let samples = balances store payments in
        List.iter (fun statistic -> total := !total +. summarise samples statistic) statistics) stores;
    total := !total +. horner (module Float) terms 0.5 +. float (horner (module struct include Int let of_int n = n end) terms 3 land 7)
  done;
  Printf.printf "%s %.2f\n" (String.concat " " (List.map (fun (module S : Store) -> S.name) stores)) !total
