type tree = Leaf | Node of tree * int * tree
let[@inline never] rec contains x = function
  | Leaf -> false
  | Node (left, key, right) -> x = key || if x < key then contains x left else contains x right
let () = print_string (string_of_bool (contains (Sys.opaque_identity 2) (Node (Leaf, 1, Node (Leaf, 2, Leaf)))))
