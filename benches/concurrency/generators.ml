(* Generators made from iterators by effect handlers: same-fringe on trees, and a chain of filters. *)
open Effect
open Effect.Deep

type tree = Leaf | Node of tree * int * tree
type _ Effect.t += Yield : int -> unit Effect.t
type step = Done | Next of int * (unit, step) continuation

let generate iter =
  match iter (fun x -> perform (Yield x)) with
  | () -> Done
  | effect Yield x, k -> Next (x, k)

let rec walk f = function Leaf -> () | Node (l, x, r) -> walk f l; f x; walk f r

let rec build split low high =
  if low > high then Leaf
  else
    let middle = low + ((high - low) * split / 8) in
    Node (build split low (middle - 1), middle, build split (middle + 1) high)

let same_fringe a b =
  let rec compare_from = function
    | Done, Done -> true
    | Next (x, left), Next (y, right) -> x = y && compare_from (continue left (), continue right ())
    | _ -> false
  in
  compare_from (generate (fun f -> walk f a), generate (fun f -> walk f b))

let rec each f = function Done -> () | Next (x, k) -> f x; each f (continue k ())
let filter keeps source = generate (fun yield -> each (fun x -> if keeps x then yield x) source)
let map f source = generate (fun yield -> each (fun x -> yield (f x)) source)
let range n = generate (fun yield -> for i = 1 to n do yield i done)

let () =
  let rounds = read_int () and size = 20_000 in
  let balanced = build 4 1 size and skewed = build 2 1 size and same = ref 0 and sum = ref 0 in
  for round = 1 to rounds do
    if same_fringe balanced skewed then incr same;
    range size
    |> map (fun x -> (x * 7) + round)
    |> filter (fun x -> x mod 3 <> 0)
    |> map (fun x -> x land 1023)
    |> each (fun x -> sum := !sum + x)
  done;
  Printf.printf "%d %d\n" !same !sum
