(* An alias of a type that mentions a locally abstract one is private to its annotation. Menhir writes these. *)
type ('below, 'item) cell = Cell of 'below * 'item

let rec depth : type rest. ((rest, int) cell as 'stack) -> ('stack -> int) -> int =
 fun (Cell (_, count) as stack) finish ->
  if count = 0 then finish stack else deeper (Cell (stack, "x")) (count - 1) (fun (Cell (stack, _)) -> 1 + finish stack)

and deeper : type rest. ((rest, string) cell as 'stack) -> int -> ('stack -> int) -> int =
 fun stack count finish -> depth (Cell (stack, count)) (fun (Cell (stack, _)) -> 1 + finish stack)

let twice (type a) (items : a list as 'items) = items @ items
let () = Printf.printf "%d %d %d\n" (depth (Cell ((), 4)) (fun _ -> 0)) (List.length (twice [ 1 ])) (List.length (twice [ "a" ]))
