type tree = Leaf | Node of tree * int * tree
let rotate = function Node (Node (a, x, b), y, c) -> Node (a, x, Node (b, y, c)) | tree -> tree
let[@inline never] link left key right = rotate (Node (left, key, right))
let () = ignore (Sys.opaque_identity (link (Sys.opaque_identity Leaf) (Sys.opaque_identity 3) (Sys.opaque_identity Leaf)))
