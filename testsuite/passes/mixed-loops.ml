type tree = Leaf | Node of tree * tree
let[@inline never] rec visit count = function
  | Leaf -> count
  | Node (Leaf, b) -> visit (count + 1) b
  | Node (a, b) -> visit (visit (visit count a) a) b
let () = print_int (visit 0 (Node (Node (Leaf, Leaf), Leaf)))
