(* The balanced trees behind Set and Map: AVL trees in which the heights of siblings differ by at
   most two. Programs can see a tree's shape, through [=], Hashtbl.hash and the order of callbacks,
   so every operation leaves the shape that OCaml's does. *)

type 'e t = Empty | Node of { left : 'e t; entry : 'e; right : 'e t; height : int }

external is_unchanged : 'a -> 'a -> bool = "%same_bits"

let height (tree : 'e t) : int = match tree with Empty -> 0 | Node node -> node.height
let is_empty (tree : 'e t) : bool = match tree with Empty -> true | Node _ -> false
let leaf (entry : 'e) : 'e t = Node { left = Empty; entry; right = Empty; height = 1 }
let found (result : 'a option) : 'a = match result with Some x -> x | None -> raise Not_found

(* ---- Building ---- *)

(* For subtrees that are in balance. *)
let node (left : 'e t) (entry : 'e) (right : 'e t) : 'e t =
  Node { left; entry; right; height = 1 + max (height left) (height right) }

let[@inline never] rotate (left : 'e t) (entry : 'e) (right : 'e t) : 'e t =
  match (left, right) with
  | Node l, _ when l.height > height right -> (
    match l.right with
    | Node inner when inner.height > height l.left ->
      node (node l.left l.entry inner.left) inner.entry (node inner.right entry right)
    | inner -> node l.left l.entry (node inner entry right))
  | _, Node r -> (
    match r.left with
    | Node inner when inner.height > height r.right ->
      node (node left entry inner.left) inner.entry (node inner.right r.entry r.right)
    | inner -> node (node left entry inner) r.entry r.right)
  | _, Empty -> node left entry right

(* For subtrees whose heights differ by at most three. *)
let balance (left : 'e t) (entry : 'e) (right : 'e t) : 'e t =
  if abs (height left - height right) > 2 then rotate left entry right else node left entry right

(* For subtrees of any heights. *)
let rec join (left : 'e t) (entry : 'e) (right : 'e t) : 'e t =
  (* Beside an empty tree the entry sinks all the way to a leaf. *)
  let towers tall short = tall > if short = 0 then 0 else short + 2 in
  match (left, right) with
  | Node l, _ when towers l.height (height right) ->
    balance l.left l.entry (join l.right entry right)
  | _, Node r when towers r.height (height left) -> balance (join left entry r.left) r.entry r.right
  | _ -> node left entry right

(* The first entry of a node with these parts, and the tree of the others. *)
let rec take_first (left : 'e t) (entry : 'e) (right : 'e t) : 'e * 'e t =
  match left with
  | Empty -> (entry, right)
  | Node l ->
    let first, others = take_first l.left l.entry l.right in
    (first, balance others entry right)

(* Puts two trees side by side, with the first entry of the second as the root given to [link]. *)
let[@inline] glue (link : 'e t -> 'e -> 'e t -> 'e t) (left : 'e t) (right : 'e t) : 'e t =
  match (left, right) with
  | Empty, tree | tree, Empty -> tree
  | _, Node r ->
    let first, others = take_first r.left r.entry r.right in
    link left first others

let concat (left : 'e t) (right : 'e t) : 'e t = glue join left right

let without_root (tree : 'e t) : 'e t =
  match tree with Empty -> Empty | Node { left; right; _ } -> glue balance left right

(* ---- Traversals ---- *)

let rec cardinal (tree : 'e t) : int =
  match tree with Empty -> 0 | Node { left; right; _ } -> cardinal left + 1 + cardinal right

let rec fold (f : 'e -> 'acc -> 'acc) (tree : 'e t) (acc : 'acc) : 'acc =
  match tree with
  | Empty -> acc
  | Node { left; entry; right; _ } ->
    let acc = if is_empty left then acc else fold f left acc in
    fold f right (f entry acc)

let to_list (item : 'e -> 'a) (tree : 'e t) : 'a list =
  let rec prepend tree later =
    match tree with
    | Empty -> later
    | Node { left; entry; right; _ } -> prepend left (item entry :: prepend right later)
  in
  prepend tree []

let rec exists (test : 'e -> bool) (tree : 'e t) : bool =
  match tree with
  | Empty -> false
  | Node { left; entry; right; _ } -> test entry || exists test left || exists test right

let rec filter (keep : 'e -> bool) (tree : 'e t) : 'e t =
  match tree with
  | Empty -> Empty
  | Node n ->
    let left = filter keep n.left in
    let kept = keep n.entry in
    let right = filter keep n.right in
    if not kept then concat left right
    else if left == n.left && right == n.right then tree
    else join left n.entry right

let rec partition (test : 'e -> bool) (tree : 'e t) : 'e t * 'e t =
  match tree with
  | Empty -> (Empty, Empty)
  | Node { left; entry; right; _ } ->
    let left_yes, left_no = partition test left in
    let passes = test entry in
    let right_yes, right_no = partition test right in
    if passes then (join left_yes entry right_yes, concat left_no right_no)
    else (concat left_yes right_yes, join left_no entry right_no)

(* The first entry that passes a test which, once true, stays true; or the last, if [backwards]. *)
let[@inline] boundary ~(backwards : bool) (test : 'e -> bool) (tree : 'e t) : 'e option =
  let rec descend best = function
    | Empty -> best
    | Node { left; entry; right; _ } ->
      let passes = test entry in
      descend (if passes then Some entry else best) (if passes = backwards then right else left)
  in
  descend None tree

let first (tree : 'e t) : 'e option = boundary ~backwards:false (fun _ -> true) tree
let last (tree : 'e t) : 'e option = boundary ~backwards:true (fun _ -> true) tree

(* ---- Cursors ---- *)

(* The next entry, the subtree that follows it, and what comes after that. *)
type 'e cursor = Finished | At of 'e * 'e t * 'e cursor

let rec enter ~(backwards : bool) (tree : 'e t) (later : 'e cursor) : 'e cursor =
  match tree with
  | Empty -> later
  | Node { left; entry; right; _ } ->
    if backwards then enter ~backwards right (At (entry, left, later))
    else enter ~backwards left (At (entry, right, later))

let rec cursor_to_seq (item : 'e -> 'a) ~(backwards : bool) (cursor : 'e cursor) : 'a Seq.t =
 fun () ->
  match cursor with
  | Finished -> Seq.Nil
  | At (entry, next, later) ->
    Seq.Cons (item entry, cursor_to_seq item ~backwards (enter ~backwards next later))

let to_seq (item : 'e -> 'a) ~(backwards : bool) (tree : 'e t) : 'a Seq.t =
  cursor_to_seq item ~backwards (enter ~backwards tree Finished)

let compare (order : 'e -> 'e -> int) (a : 'e t) (b : 'e t) : int =
  let rec from a later_a b later_b =
    match (enter ~backwards:false a later_a, enter ~backwards:false b later_b) with
    | At (x, a, later_a), At (y, b, later_b) -> (
      match order x y with 0 -> from a later_a b later_b | sign -> sign)
    | Finished, Finished -> 0
    | Finished, At _ -> -1
    | At _, Finished -> 1
  in
  from a Finished b Finished

(* ---- Operations on keys ---- *)

module type Entry = sig
  type key

  (* The parameter is a map's value; a set ignores it. *)
  type 'a entry

  (* Compares a key with an entry's. *)
  val compare : key -> 'a entry -> int
end

external prefetch : 'a -> unit = "%prefetch"

module Keyed (E : Entry) = struct
  (* Both subtrees are on their way from memory while the comparison waits for the entry's key. *)
  let[@inline] side (key : E.key) (left : 'e t) (entry : 'a E.entry) (right : 'e t) : int =
    prefetch left;
    prefetch right;
    E.compare key entry

  let rec find (key : E.key) (tree : 'a E.entry t) : 'a E.entry option =
    match tree with
    | Empty -> None
    | Node { left; entry; right; _ } ->
      let sign = side key left entry right in
      if sign = 0 then Some entry else find key (if sign < 0 then left else right)

  (* Passes the subtree whose root has this key, or else the empty one where it belongs, through
     [f]. Once a subtree keeps its height, nothing above it needs a look at its sibling. *)
  let rec change (key : E.key) (f : 'a E.entry t -> 'a E.entry t) (tree : 'a E.entry t) :
      'a E.entry t =
    match tree with
    | Empty -> f Empty
    | Node { left; entry; right; height = own_height } ->
      let sign = side key left entry right in
      if sign = 0 then f tree
      else
        let child = if sign < 0 then left else right in
        let changed = change key f child in
        if changed == child then tree
        else
          let left = if sign < 0 then changed else left
          and right = if sign < 0 then right else changed in
          if height changed = height child then Node { left; entry; right; height = own_height }
          else balance left entry right

  let remove (key : E.key) (tree : 'a E.entry t) : 'a E.entry t = change key without_root tree

  (* The entries below, at and above [key], in trees built by [link]. *)
  let rec split_with (link : 'a E.entry t -> 'a E.entry -> 'a E.entry t -> 'a E.entry t)
      (key : E.key) (tree : 'a E.entry t) : 'a E.entry t * 'a E.entry option * 'a E.entry t =
    match tree with
    | Empty -> (Empty, None, Empty)
    | Node { left; entry; right; _ } ->
      let sign = E.compare key entry in
      if sign = 0 then (left, Some entry, right)
      else if sign < 0 then
        let below, at, above = split_with link key left in
        (below, at, link above entry right)
      else
        let below, at, above = split_with link key right in
        (link left entry below, at, above)

  let split (key : E.key) (tree : 'a E.entry t) : 'a E.entry t * 'a E.entry option * 'a E.entry t =
    split_with join key tree

  let to_seq_from (item : 'a E.entry -> 'b) (key : E.key) (tree : 'a E.entry t) : 'b Seq.t =
    let rec seek tree later =
      match tree with
      | Empty -> later
      | Node { left; entry; right; _ } ->
        let sign = E.compare key entry in
        if sign > 0 then seek right later
        else seek (if sign = 0 then Empty else left) (At (entry, right, later))
    in
    cursor_to_seq item ~backwards:false (seek tree Finished)
end
