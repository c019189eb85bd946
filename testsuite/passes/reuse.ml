type tree = Leaf | Node of tree * int * tree
let[@inline never] rec insert x = function
  | Leaf -> Node (Leaf, x, Leaf)
  | Node (left, key, right) -> if x < key then Node (insert x left, key, right) else Node (left, key, insert x right)
let rec grow n tree = if n = 0 then tree else grow (n - 1) (insert (n * 7 mod 10) tree)
let () = match grow (Sys.opaque_identity 5) Leaf with Leaf -> () | Node (_, key, _) -> print_int key
