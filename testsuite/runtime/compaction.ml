(* Compaction keeps every object, and every kind of root, while frames pin some of them. *)
type tree = Leaf | Node of { left : tree; text : string; mutable note : float array; right : tree }

let rec build low high =
  if low > high then Leaf
  else
    let middle = (low + high) / 2 in
    let left = build low (middle - 1) in
    Node { left; text = string_of_int middle; note = [||]; right = build (middle + 1) high }

let rec total = function
  | Leaf -> 0
  | Node n -> total n.left + int_of_string n.text + Array.length n.note + total n.right

let shelves = Array.init 300 (fun i -> (build 0 (i mod 20), Array.make (i * 37) i))
let sum () = Array.fold_left (fun sum (tree, row) -> Array.fold_left ( + ) (sum + total tree) row) 0 shelves

(* Each frame holds an old tree and a young array, which an old field points to as well. *)
let rec hold i =
  if i >= Array.length shelves then (Gc.compact (); 0)
  else begin
    let tree, row = shelves.(i) and young = Array.make 3 1.5 in
    shelves.(i + 1) <- (Leaf, [||]);
    (match tree with Node n -> n.note <- young | Leaf -> ());
    let deeper = hold (i + 10) in
    if i mod 100 = 0 then Gc.compact ();
    let is_same = fst shelves.(i) == tree && snd shelves.(i) == row in
    deeper + total tree + Array.length young + Bool.to_int is_same
  end

let () =
  Gc.full_major ();
  Printf.printf "%d\n" (sum ());
  Printf.printf "%d\n" (hold 0);
  Gc.compact ();
  Printf.printf "%d\n" (sum ())
