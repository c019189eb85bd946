(* The balanced trees behind Set and Map: AVL trees in which the heights of siblings differ by at
   most two. Programs can see a tree's shape, through [=], Hashtbl.hash and the order of callbacks,
   so every operation leaves the shape that OCaml's does.

   Marshal can see its nodes too, so Set and Map each declare those with OCaml's fields. *)

(* A node taken apart. Inlining leaves nothing of this record. *)
type ('tree, 'entry) parts = { left : 'tree; entry : 'entry; right : 'tree; height : int }

(* The parameter of the types is a map's value; a set ignores it. *)
module type Nodes = sig
  type key
  type 'a entry
  type 'a t

  (* Compares a key with an entry's. *)
  val compare : key -> 'a entry -> int
  val empty : 'a t
  val is_empty : 'a t -> bool
  val height : 'a t -> int
  val make : 'a t -> 'a entry -> 'a t -> int -> 'a t

  (* For a tree that is not empty. *)
  val parts : 'a t -> ('a t, 'a entry) parts
end

external is_unchanged : 'a -> 'a -> bool = "%same_bits"
external prefetch : 'a -> unit = "%prefetch"
external is_unique : 'tree -> bool = "%is_unique"
external replace : 'tree -> old:'tree -> 'tree = "%replace"
external made_from : 'tree -> old:'tree -> 'tree = "%inherit"
external unreachable : unit -> 'a = "%unreachable"

let found (result : 'a option) : 'a = match result with Some x -> x | None -> raise Not_found

(* The next entry, the subtree that follows it, and what comes after that. *)
type ('tree, 'entry) cursor = Finished | At of 'entry * 'tree * ('tree, 'entry) cursor

module Make (Nodes : Nodes) = struct
  open Nodes

  (* Never a constant, which every tree that held it would share. *)
  let leaf (entry : 'a entry) : 'a t = make empty entry empty (Sys.opaque_identity 1)

  (* ---- Building ---- *)

  (* For subtrees that are in balance. *)
  let node (left : 'a t) (entry : 'a entry) (right : 'a t) : 'a t =
    make left entry right (1 + max (height left) (height right))

  let[@inline never] rotate (left : 'a t) (entry : 'a entry) (right : 'a t) : 'a t =
    if height left > height right then
      let l = parts left in
      if height l.right > height l.left then
        let inner = parts l.right in
        node (node l.left l.entry inner.left) inner.entry (node inner.right entry right)
      else node l.left l.entry (node l.right entry right)
    else
      let r = parts right in
      if height r.left > height r.right then
        let inner = parts r.left in
        node (node left entry inner.left) inner.entry (node inner.right r.entry r.right)
      else node (node left entry r.left) r.entry r.right

  (* For subtrees whose heights differ by at most three. *)
  let balance (left : 'a t) (entry : 'a entry) (right : 'a t) : 'a t =
    if abs (height left - height right) > 2 then rotate left entry right else node left entry right

  (* For subtrees of any heights. *)
  let rec join (left : 'a t) (entry : 'a entry) (right : 'a t) : 'a t =
    (* Beside an empty tree the entry sinks all the way to a leaf. *)
    let towers tall short = tall > if short = 0 then 0 else short + 2 in
    let left_height = height left and right_height = height right in
    if towers left_height right_height then
      let l = parts left in
      balance l.left l.entry (join l.right entry right)
    else if towers right_height left_height then
      let r = parts right in
      balance (join left entry r.left) r.entry r.right
    else make left entry right (1 + max left_height right_height)

  (* The first entry of a tree that has some, and the tree of the others. *)
  let rec take_first (tree : 'a t) : 'a entry * 'a t =
    let { left; entry; right; _ } = parts tree in
    if is_empty left then (entry, right)
    else
      let first, others = take_first left in
      (first, balance others entry right)

  (* Puts two trees side by side, with the first entry of the second as the root given to [link]. *)
  let[@inline] glue (link : 'a t -> 'a entry -> 'a t -> 'a t) (left : 'a t) (right : 'a t) : 'a t =
    if is_empty left then right
    else if is_empty right then left
    else
      let first, others = take_first right in
      link left first others

  let concat (left : 'a t) (right : 'a t) : 'a t = glue join left right

  let without_root (tree : 'a t) : 'a t =
    if is_empty tree then tree
    else
      let { left; right; _ } = parts tree in
      glue balance left right

  (* ---- Traversals ---- *)

  let rec cardinal (tree : 'a t) : int =
    if is_empty tree then 0
    else
      let { left; right; _ } = parts tree in
      cardinal left + 1 + cardinal right

  let rec fold (f : 'a entry -> 'acc -> 'acc) (tree : 'a t) (acc : 'acc) : 'acc =
    if is_empty tree then acc
    else
      let { left; entry; right; _ } = parts tree in
      let acc = if is_empty left then acc else fold f left acc in
      fold f right (f entry acc)

  let to_list (item : 'a entry -> 'b) (tree : 'a t) : 'b list =
    let rec prepend tree later =
      if is_empty tree then later
      else
        let { left; entry; right; _ } = parts tree in
        prepend left (item entry :: prepend right later)
    in
    prepend tree []

  let rec exists (test : 'a entry -> bool) (tree : 'a t) : bool =
    (not (is_empty tree))
    &&
    let { left; entry; right; _ } = parts tree in
    test entry || exists test left || exists test right

  let rec filter (keep : 'a entry -> bool) (tree : 'a t) : 'a t =
    if is_empty tree then tree
    else
      let n = parts tree in
      let left = filter keep n.left in
      let kept = keep n.entry in
      let right = filter keep n.right in
      if not kept then concat left right
      else if left == n.left && right == n.right then tree
      else join left n.entry right

  let rec partition (test : 'a entry -> bool) (tree : 'a t) : 'a t * 'a t =
    if is_empty tree then (empty, empty)
    else
      let { left; entry; right; _ } = parts tree in
      let left_yes, left_no = partition test left in
      let passes = test entry in
      let right_yes, right_no = partition test right in
      if passes then (join left_yes entry right_yes, concat left_no right_no)
      else (concat left_yes right_yes, join left_no entry right_no)

  (* The first entry that passes a test which, once true, stays true; or the last, if [backwards]. *)
  let[@inline] boundary ~(backwards : bool) (test : 'a entry -> bool) (tree : 'a t) :
      'a entry option =
    let rec descend best tree =
      if is_empty tree then if is_empty best then None else Some (parts best).entry
      else
        let { left; entry; right; _ } = parts tree in
        let passes = test entry in
        descend (if passes then tree else best) (if passes = backwards then right else left)
    in
    descend empty tree

  let first (tree : 'a t) : 'a entry option = boundary ~backwards:false (fun _ -> true) tree
  let last (tree : 'a t) : 'a entry option = boundary ~backwards:true (fun _ -> true) tree

  (* ---- Cursors ---- *)

  let rec enter ~(backwards : bool) (tree : 'a t) (later : ('a t, 'a entry) cursor) :
      ('a t, 'a entry) cursor =
    if is_empty tree then later
    else
      let { left; entry; right; _ } = parts tree in
      if backwards then enter ~backwards right (At (entry, left, later))
      else enter ~backwards left (At (entry, right, later))

  let rec cursor_to_seq (item : 'a entry -> 'b) ~(backwards : bool)
      (cursor : ('a t, 'a entry) cursor) : 'b Seq.t =
   fun () ->
    match cursor with
    | Finished -> Seq.Nil
    | At (entry, next, later) ->
      Seq.Cons (item entry, cursor_to_seq item ~backwards (enter ~backwards next later))

  let to_seq (item : 'a entry -> 'b) ~(backwards : bool) (tree : 'a t) : 'b Seq.t =
    cursor_to_seq item ~backwards (enter ~backwards tree Finished)

  let compare_trees (order : 'a entry -> 'a entry -> int) (a : 'a t) (b : 'a t) : int =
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

  (* Both subtrees are on their way from memory while the comparison waits for the entry's key. *)
  let[@inline] side (key : key) (left : 'a t) (entry : 'a entry) (right : 'a t) : int =
    prefetch left;
    prefetch right;
    compare key entry

  (* Asks a question of the subtree whose root has this key, or else of an empty one. *)
  let rec locate (key : key) (question : 'a t -> 'b) (tree : 'a t) : 'b =
    if is_empty tree then question empty
    else
      let { left; entry; right; _ } = parts tree in
      let sign = side key left entry right in
      if sign = 0 then question tree else locate key question (if sign < 0 then left else right)

  (* Once a subtree keeps its height, nothing above it needs a look at its sibling; and if nothing
     else reaches the tree, one write ends the work. No height is ever changed in place. *)
  let rec change_path (in_place : bool) (key : key) (f : bool -> 'a t -> 'a t) (tree : 'a t) : 'a t =
    if is_empty tree then f false empty
    else
      let { left; entry; right; height = own_height } = parts tree in
      let sign = side key left entry right in
      if sign = 0 then f in_place tree
      else
        let child = if sign < 0 then left else right in
        let changed = change_path in_place key f child in
        if changed == child then tree
        else
          let new_left = if sign < 0 then changed else left
          and new_right = if sign < 0 then right else changed in
          if height changed <> height child then balance new_left entry new_right
          else if not in_place then make new_left entry new_right own_height
          else if sign < 0 then replace (make changed entry right own_height) ~old:tree
          else replace (make left entry changed own_height) ~old:tree

  (* Passes the subtree whose root has this key, or else the empty one where it belongs, through
     [f], which is told whether it may [replace] that root. It must keep no node. *)
  let[@inline] change (key : key) (f : bool -> 'a t -> 'a t) (tree : 'a t) : 'a t =
    made_from (change_path (is_unique tree) key f tree) ~old:tree

  let[@inline] remove (key : key) (tree : 'a t) : 'a t =
    change key (fun _ subtree -> without_root subtree) tree

  (* The entries below and above [key], in trees built by [link]. Between them, what [locate] finds. *)
  let rec split_with (link : 'a t -> 'a entry -> 'a t -> 'a t) (key : key) (tree : 'a t) :
      'a t * 'a t * 'a t =
    if is_empty tree then (empty, empty, empty)
    else
      let { left; entry; right; _ } = parts tree in
      let sign = compare key entry in
      if sign = 0 then (left, tree, right)
      else if sign < 0 then
        let below, at, above = split_with link key left in
        (below, at, link above entry right)
      else
        let below, at, above = split_with link key right in
        (link left entry below, at, above)

  let split (key : key) (tree : 'a t) : 'a t * 'a t * 'a t = split_with join key tree

  let to_seq_from (item : 'a entry -> 'b) (key : key) (tree : 'a t) : 'b Seq.t =
    let rec seek tree later =
      if is_empty tree then later
      else
        let { left; entry; right; _ } = parts tree in
        let sign = compare key entry in
        if sign > 0 then seek right later
        else seek (if sign = 0 then empty else left) (At (entry, right, later))
    in
    cursor_to_seq item ~backwards:false (seek tree Finished)
end
