(* Runs a queue of timers on a leftist heap; stresses merges of a persistent structure that is never shared. *)

type heap = Empty | Heap of int * int * heap * heap

let rank = function Empty -> 0 | Heap (rank, _, _, _) -> rank
let make time a b = if rank a >= rank b then Heap (rank b + 1, time, a, b) else Heap (rank a + 1, time, b, a)

let rec merge a b =
  match (a, b) with
  | Empty, other | other, Empty -> other
  | Heap (_, x, left, right), Heap (_, y, other_left, other_right) ->
    if x <= y then make x left (merge right b) else make y other_left (merge a other_right)

let add time heap = merge (Heap (1, time, Empty, Empty)) heap
let delay seed = (seed * 48271) mod 1_000_003

let () =
  Scanf.scanf " %d %d" @@ fun timers events ->
  let rec start n heap = if n = 0 then heap else start (n - 1) (add (delay n) heap) in
  let rec run n sum = function
    | Heap (_, time, left, right) when n > 0 -> run (n - 1) (sum lxor time) (add (time + delay n) (merge left right))
    | _ -> sum
  in
  Printf.printf "%d\n" (run events 0 (start timers Empty))
