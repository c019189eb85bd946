type tree = Leaf | Node of tree * int * tree
let[@inline never] rec contains x = function
  | Leaf -> false
  | Node (left, key, right) -> if x < key then contains x left else if key < x then contains x right else true
let () = if contains (Sys.opaque_identity 3) (Sys.opaque_identity (Node (Leaf, Sys.opaque_identity 3, Leaf))) then print_int 1
