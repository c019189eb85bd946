(* Constructors that hold several recursive calls, of which one is marked. *)
type t = Leaf | Node of t * int * t | Many of t list
let say name n = Printf.printf "%s%d " name n; n

let[@tail_mod_cons] rec left n =
  if n = 0 then Leaf else Node ((left [@tailcall]) (say "l" (n - 1)), say "m" n, left (say "r" (n - 1)))

let[@tail_mod_cons] rec nested_before n =
  if n = 0 then Leaf
  else Node (Node (nested_before (say "l" (n - 1)), say "k" n, Leaf), say "m" n, (nested_before [@tailcall]) (say "r" (n - 1)))

let[@tail_mod_cons] rec nested_after n =
  if n = 0 then Leaf
  else Node ((nested_after [@tailcall]) (say "l" (n - 1)), say "m" n, Node (Leaf, say "q" n, nested_after (say "r" (n - 1))))

let leaf name n = ignore (say name n); Leaf

let[@tail_mod_cons] rec in_list n =
  if n = 0 then Leaf
  else Many [ leaf "a" n; leaf "b" n; (in_list [@tailcall]) (say "c" (n - 1)); leaf "d" n; in_list (say "e" (n - 1)) ]

let () =
  List.iter (fun build -> ignore (build 3); print_newline ()) [ left; nested_before; nested_after; in_list ]
