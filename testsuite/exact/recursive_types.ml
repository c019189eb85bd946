(* With -rectypes. *)
type 'a stream = 'a * (unit -> 'a stream)
type tree = tree list
type 'a rose = 'a * 'a rose list
type machine = int -> string * machine
type 'a chain = ('a * 'b) option as 'b

let rec from n : int stream = (n, fun () -> from (n + 1))
let rec map f (x, rest) = (f x, fun () -> map f (rest ()))
let rec take n (x, rest) = if n = 0 then [] else x :: take (n - 1) (rest ())
let rec size (tree : tree) = List.fold_left (fun sum child -> sum + size child) 1 tree
let rec total ((x, children) : float rose) = List.fold_left (fun sum it -> sum +. total it) x children
let rec counter sum : machine = fun n -> (string_of_int (sum + n), counter (sum + n))
let rec length = function None -> 0 | Some (_, rest) -> 1 + length rest
let fix f = (fun x v -> f (x x) v) (fun x v -> f (x x) v)
let rec eat x = print_int x; eat

let () =
  List.iter (Printf.printf "%g ") (take 3 (map float_of_int (from 4)));
  let tree : tree = [ []; [ []; [] ] ] in
  Printf.printf "%d %b %d " (size tree) (tree < [ []; [ []; [ [] ] ] ]) (Hashtbl.hash tree);
  Printf.printf "%g " (total (1.5, [ (2., []); (3., [ (4., []) ]) ]));
  let _, next = counter 0 5 in
  print_string (fst (next 6));
  let chain : char chain = Some ('a', Some ('b', None)) in
  Printf.printf " %d %d " (length chain) (fix (fun self n -> if n = 0 then 1 else n * self (n - 1)) 5);
  let _rest = eat 1 2 3 in
  print_newline ()
