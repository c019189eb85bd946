type tree = Leaf of int | Node of tree * tree
let rec total f = function Leaf n -> f n | Node (a, b) -> total f a + total f b
let[@inline never] compute k t = total (fun n -> n * k) t
let () = print_int (compute (Sys.opaque_identity 3) (Node (Leaf 1, Leaf 2)))
