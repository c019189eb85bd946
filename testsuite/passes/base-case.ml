type tree = Leaf | Node of tree * tree
let rec size = function Leaf -> 0 | Node (a, b) -> size a + size b + 1
let () = print_int (size (Node (Node (Leaf, Leaf), Leaf)))
