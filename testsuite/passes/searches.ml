type tree = Leaf | Node of tree * int * tree
let[@inline never] rec contains x = function
  | Leaf -> false
  | Node (left, key, right) -> if x < key then contains x left else if key < x then contains x right else true
let () = if contains (read_int ()) (Sys.opaque_identity (Node (Leaf, read_int (), Leaf))) then print_int 1
