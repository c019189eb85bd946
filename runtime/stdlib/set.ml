(* Persistent sets of ordered elements: trees of Mlc_tree whose entries are the elements. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type elt
  type t

  val empty : t
  val add : elt -> t -> t
  val singleton : elt -> t
  val remove : elt -> t -> t
  val union : t -> t -> t
  val inter : t -> t -> t
  val disjoint : t -> t -> bool
  val diff : t -> t -> t
  val cardinal : t -> int
  val elements : t -> elt list
  val min_elt : t -> elt
  val min_elt_opt : t -> elt option
  val max_elt : t -> elt
  val max_elt_opt : t -> elt option
  val choose : t -> elt
  val choose_opt : t -> elt option
  val find : elt -> t -> elt
  val find_opt : elt -> t -> elt option
  val find_first : (elt -> bool) -> t -> elt
  val find_first_opt : (elt -> bool) -> t -> elt option
  val find_last : (elt -> bool) -> t -> elt
  val find_last_opt : (elt -> bool) -> t -> elt option
  val iter : (elt -> unit) -> t -> unit
  val fold : (elt -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val map : (elt -> elt) -> t -> t
  val filter : (elt -> bool) -> t -> t
  val filter_map : (elt -> elt option) -> t -> t
  val partition : (elt -> bool) -> t -> t * t
  val split : elt -> t -> t * bool * t
  val is_empty : t -> bool
  val mem : elt -> t -> bool
  val equal : t -> t -> bool
  val compare : t -> t -> int
  val subset : t -> t -> bool
  val for_all : (elt -> bool) -> t -> bool
  val exists : (elt -> bool) -> t -> bool
  val to_list : t -> elt list
  val of_list : elt list -> t
  val to_seq_from : elt -> t -> elt Seq.t
  val to_seq : t -> elt Seq.t
  val to_rev_seq : t -> elt Seq.t
  val add_seq : elt Seq.t -> t -> t
  val of_seq : elt Seq.t -> t
end

open struct
  type 'e tree = Empty | Node of { left : 'e tree; entry : 'e; right : 'e tree; height : int }
end

module Make (Ord : OrderedType) : S with type elt = Ord.t = struct
  type elt = Ord.t
  type t = elt tree

  let[@inline] is_empty (set : t) : bool = match set with Empty -> true | Node _ -> false
  let[@inline] height (set : t) : int = match set with Empty -> 0 | Node root -> root.height

  module Tree = Mlc_tree.Make (struct
    type key = elt
    type 'a entry = elt
    type 'a t = elt tree

    let compare (a : elt) (b : elt) : int = Ord.compare a b
    let empty : 'a t = Empty
    let is_empty = is_empty
    let height = height

    let[@inline] make (left : 'a t) (entry : elt) (right : 'a t) (height : int) : 'a t =
      Node { left; entry; right; height }

    let[@inline] parts (set : 'a t) : ('a t, elt) Mlc_tree.parts =
      match set with
      | Empty -> Mlc_tree.unreachable ()
      | Node { left; entry; right; height } -> { left; entry; right; height }
  end)

  open Tree

  let found = Mlc_tree.found
  let empty : t = Empty
  let singleton (x : elt) : t = leaf x

  let[@inline] add (x : elt) (set : t) : t =
    Tree.change x (fun _ subtree -> if is_empty subtree then leaf x else subtree) set

  let[@inline] remove (x : elt) (set : t) : t = Tree.remove x set
  let cardinal (set : t) : int = cardinal set

  (* ---- Searching ---- *)

  let find_opt (x : elt) (set : t) : elt option =
    locate x (function Empty -> None | Node root -> Some root.entry) set

  let find (x : elt) (set : t) : elt = found (find_opt x set)
  let mem (x : elt) (set : t) : bool = not (locate x is_empty set)
  let min_elt_opt (set : t) : elt option = first set
  let max_elt_opt (set : t) : elt option = last set
  let choose_opt (set : t) : elt option = first set
  let min_elt (set : t) : elt = found (first set)
  let max_elt (set : t) : elt = found (last set)
  let choose (set : t) : elt = min_elt set

  let find_first_opt (test : elt -> bool) (set : t) : elt option =
    boundary ~backwards:false test set

  let find_last_opt (test : elt -> bool) (set : t) : elt option = boundary ~backwards:true test set
  let find_first (test : elt -> bool) (set : t) : elt = found (find_first_opt test set)
  let find_last (test : elt -> bool) (set : t) : elt = found (find_last_opt test set)

  (* ---- Two sets ---- *)

  let split (x : elt) (set : t) : t * bool * t =
    let below, at, above = Tree.split x set in
    (below, not (is_empty at), above)

  (* A split whose parts are only searched and cut again, so they need no balance or height. *)
  let cut (x : elt) (set : t) : t * bool * t =
    let link left entry right = Node { left; entry; right; height = 0 } in
    let below, at, above = Tree.split_with link x set in
    (below, not (is_empty at), above)

  let rec union (a : t) (b : t) : t =
    match (a, b) with
    | Empty, set | set, Empty -> set
    | Node x, Node y ->
      if x.height >= y.height then
        if y.height = 1 then add y.entry a
        else
          let below, _, above = Tree.split x.entry b in
          join (union x.left below) x.entry (union x.right above)
      else if x.height = 1 then add x.entry b
      else
        let below, _, above = Tree.split y.entry a in
        join (union below y.left) y.entry (union above y.right)

  (* The elements of [a] that are in [b], or those that are not. *)
  let rec select ~(shared : bool) (a : t) (b : t) : t =
    match (a, b) with
    | Empty, _ -> Empty
    | _, Empty -> if shared then Empty else a
    | Node { entry; height = 1; _ }, _ -> if mem entry b = shared then a else Empty
    | Node { left; entry; right; _ }, _ ->
      let below, present, above = cut entry b in
      let right = select ~shared right above in
      let left = select ~shared left below in
      if present = shared then join left entry right else concat left right

  let inter (a : t) (b : t) : t = select ~shared:true a b
  let diff (a : t) (b : t) : t = select ~shared:false a b

  (* Whether [b] holds every element of [a], or none of them. *)
  let rec all ~(shared : bool) (a : t) (b : t) : bool =
    match (a, b) with
    | Empty, _ -> true
    | _, Empty -> not shared
    | Node { left; entry; right; _ }, _ ->
      let below, present, above = cut entry b in
      present = shared && all ~shared left below && all ~shared right above

  let subset (a : t) (b : t) : bool = all ~shared:true a b
  let disjoint (a : t) (b : t) : bool = all ~shared:false a b
  let compare (a : t) (b : t) : int = compare_trees Ord.compare a b
  let equal (a : t) (b : t) : bool = compare a b = 0

  (* ---- Traversals ---- *)

  let fold (f : elt -> 'acc -> 'acc) (set : t) (init : 'acc) : 'acc = fold f set init
  let iter (f : elt -> unit) (set : t) : unit = fold (fun x () -> f x) set ()
  let exists (test : elt -> bool) (set : t) : bool = exists test set
  let for_all (test : elt -> bool) (set : t) : bool = not (exists (fun x -> not (test x)) set)
  let filter (keep : elt -> bool) (set : t) : t = filter keep set
  let partition (test : elt -> bool) (set : t) : t * t = partition test set

  (* Joins parts that a mapping may have put out of order. *)
  let reunite (left : t) (x : elt) (right : t) : t =
    if
      (is_empty left || Ord.compare (max_elt left) x < 0)
      && (is_empty right || Ord.compare x (min_elt right) < 0)
    then join left x right
    else union left (add x right)

  let rec filter_map (f : elt -> elt option) (set : t) : t =
    match set with
    | Empty -> Empty
    | Node n -> (
      let left = filter_map f n.left in
      let image = f n.entry in
      let right = filter_map f n.right in
      match image with
      | None -> glue reunite left right
      | Some x ->
        if left == n.left && Mlc_tree.is_unchanged x n.entry && right == n.right then set
        else reunite left x right)

  let map (f : elt -> elt) (set : t) : t = filter_map (fun x -> Some (f x)) set

  (* ---- Conversions ---- *)

  let elements (set : t) : elt list = to_list Fun.id set
  let to_list (set : t) : elt list = elements set

  let of_list (list : elt list) : t =
    if List.compare_length_with list 5 <= 0 then List.fold_left (fun set x -> add x set) Empty list
    else
      let sorted = Array.of_list (List.sort_uniq Ord.compare list) in
      let rec build start stop =
        if start = stop then Empty
        else
          let middle = (start + stop) lsr 1 in
          node (build start middle) (Array.unsafe_get sorted middle) (build (middle + 1) stop)
      in
      build 0 (Array.length sorted)

  let to_rev_seq (set : t) : elt Seq.t = to_seq Fun.id ~backwards:true set
  let to_seq (set : t) : elt Seq.t = to_seq Fun.id ~backwards:false set
  let to_seq_from (x : elt) (set : t) : elt Seq.t = Tree.to_seq_from Fun.id x set
  let add_seq (seq : elt Seq.t) (set : t) : t = Seq.fold_left (fun set x -> add x set) set seq
  let of_seq (seq : elt Seq.t) : t = add_seq seq Empty
end
