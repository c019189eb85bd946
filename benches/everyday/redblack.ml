(* Fills a persistent red-black tree and searches it; stresses nested patterns, path copying and cache misses. *)

type colour = Red | Black
type tree = Empty | Node of colour * tree * int * tree

let balance : colour * tree * int * tree -> tree = function
  | Black, Node (Red, Node (Red, a, x, b), y, c), z, d
  | Black, Node (Red, a, x, Node (Red, b, y, c)), z, d
  | Black, a, x, Node (Red, Node (Red, b, y, c), z, d)
  | Black, a, x, Node (Red, b, y, Node (Red, c, z, d)) ->
    Node (Red, Node (Black, a, x, b), y, Node (Black, c, z, d))
  | colour, left, key, right -> Node (colour, left, key, right)

let insert (key : int) (tree : tree) : tree =
  let rec into = function
    | Empty -> Node (Red, Empty, key, Empty)
    | Node (colour, left, other, right) as node ->
      if key < other then balance (colour, into left, other, right)
      else if key > other then balance (colour, left, other, into right)
      else node
  in
  match into tree with Node (_, left, key, right) -> Node (Black, left, key, right) | Empty -> Empty

let rec contains (key : int) : tree -> bool = function
  | Empty -> false
  | Node (_, left, other, right) ->
    if key < other then contains key left else if key > other then contains key right else true

let () =
  Scanf.scanf " %d %d %d" @@ fun seed size queries ->
  Random.init seed;
  let tree = ref Empty and found = ref 0 in
  for _ = 1 to size do tree := insert (Random.int (4 * size)) !tree done;
  for _ = 1 to queries do if contains (Random.int (4 * size)) !tree then incr found done;
  Printf.printf "%d\n" !found
