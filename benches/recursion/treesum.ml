(* Sums and measures a binary tree many times; recursions over data. *)
type tree = Leaf | Node of tree * int * tree

let rec build low high =
  if low > high then Leaf
  else
    let root = low + ((high - low) * 2 / 5) in
    Node (build low (root - 1), root, build (root + 1) high)

let rec sum_above limit = function
  | Leaf -> 0
  | Node (left, value, right) ->
    sum_above limit left + (if value > limit then value else 0) + sum_above limit right

let rec height base = function
  | Leaf -> base
  | Node (left, _, right) -> 1 + max (height base left) (height base right)

let () =
  let tree = build 1 (read_int ()) in
  let total = ref 0 in
  for round = 1 to read_int () do
    total := !total + sum_above round tree + height round tree
  done;
  Printf.printf "%d\n" !total
