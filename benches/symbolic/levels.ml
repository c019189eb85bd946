(* Fills and thins out an AA tree that only one variable holds; stresses path copying and rotations. *)

type tree = Nil | Node of { level : int; left : tree; key : int; marked : bool; right : tree }

let level = function Nil -> 0 | Node n -> n.level

let skew = function
  | Node ({ left = Node l; _ } as n) when l.level = n.level -> Node { l with right = Node { n with left = l.right } }
  | tree -> tree

let split = function
  | Node ({ right = Node ({ right = Node far; _ } as r); _ } as n) when far.level = n.level ->
    Node { r with level = r.level + 1; left = Node { n with right = r.left } }
  | tree -> tree

let rec insert key = function
  | Nil -> Node { level = 1; left = Nil; key; marked = false; right = Nil }
  | Node n ->
    if key < n.key then split (skew (Node { n with left = insert key n.left }))
    else if key > n.key then split (Node { n with right = insert key n.right })
    else Node { n with marked = true }

let rec count = function Nil -> 0 | Node n -> count n.left + Bool.to_int n.marked + count n.right

let () =
  let size = read_int () in
  let rec fill i tree = if i = size then tree else fill (i + 1) (insert (i - (i land 7 * 3)) tree) in
  let tree = fill 0 Nil in
  Printf.printf "%d levels, %d keys met twice\n" (level tree) (count tree)
