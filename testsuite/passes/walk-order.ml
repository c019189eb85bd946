type tree = Leaf | Node of tree * tree
let[@inline never] rec size = function Leaf -> 1 | Node (left, right) -> size left + size right
let () = print_int (size (Sys.opaque_identity (Node (Leaf, Node (Leaf, Leaf)))))
