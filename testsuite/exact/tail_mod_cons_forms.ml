(* The order of effects under each form of [@tail_mod_cons]. *)
let say n = Printf.printf "%d " n; n
type tree = Leaf | Node of tree * int * tree | Wide of int * int * tree * int
let[@tail_mod_cons] rec wide n = if n = 0 then Leaf else Wide (say n, say (10 * n), wide (n - 1), say (100 * n))
let[@tail_mod_cons] rec twice n = if n = 0 then [] else say n :: say (-n) :: twice (n - 1)
let[@tail_mod_cons] rec left n = if n = 0 then Leaf else Node ((left [@tailcall]) (n - 1), say n, left (n / 2))
let[@tail_mod_cons] rec right n = if n = 0 then Leaf else Node ((right [@tailcall false]) (n / 2), say n, right (n - 1))
let[@tail_mod_cons] rec even n = if n = 0 then [] else say n :: odd (n - 1)
and[@tail_mod_cons] odd n = if n mod 3 = 0 then even (n - 1) else say (-n) :: (if n > 4 then even (n - 1) else [])
type chain = { item : int; next : chain option }
let rec chain n = { item = say n; next = (if n = 0 then None else Some (chain (n - 1))) } [@@tail_mod_cons]
let () =
  let line f n = ignore (f n); print_newline () in
  line wide 3; line twice 3; line left 4; line right 4; line even 10; line chain 3
