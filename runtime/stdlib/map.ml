(* Persistent maps over ordered keys: trees of Mlc_tree whose entries are pairs. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type key
  type +!'a t

  val empty : 'a t
  val add : key -> 'a -> 'a t -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  val singleton : key -> 'a -> 'a t
  val remove : key -> 'a t -> 'a t
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
  val cardinal : 'a t -> int
  val bindings : 'a t -> (key * 'a) list
  val min_binding : 'a t -> key * 'a
  val min_binding_opt : 'a t -> (key * 'a) option
  val max_binding : 'a t -> key * 'a
  val max_binding_opt : 'a t -> (key * 'a) option
  val choose : 'a t -> key * 'a
  val choose_opt : 'a t -> (key * 'a) option
  val find : key -> 'a t -> 'a
  val find_opt : key -> 'a t -> 'a option
  val find_first : (key -> bool) -> 'a t -> key * 'a
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val find_last : (key -> bool) -> 'a t -> key * 'a
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val map : ('a -> 'b) -> 'a t -> 'b t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  val split : key -> 'a t -> 'a t * 'a option * 'a t
  val is_empty : 'a t -> bool
  val mem : key -> 'a t -> bool
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  val exists : (key -> 'a -> bool) -> 'a t -> bool
  val to_list : 'a t -> (key * 'a) list
  val of_list : (key * 'a) list -> 'a t
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_rev_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
  val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
  val of_seq : (key * 'a) Seq.t -> 'a t
end

open struct
  type ('k, 'v) tree =
    | Empty
    | Node of { left : ('k, 'v) tree; key : 'k; value : 'v; right : ('k, 'v) tree; height : int }
end

module Make (Ord : OrderedType) : S with type key = Ord.t = struct
  type key = Ord.t
  type 'a t = (key, 'a) tree

  let[@inline] is_empty (map : 'a t) : bool = match map with Empty -> true | Node _ -> false
  let[@inline] height (map : 'a t) : int = match map with Empty -> 0 | Node root -> root.height

  module Tree = Mlc_tree.Make (struct
    type nonrec key = key
    type 'a entry = key * 'a
    type nonrec 'a t = 'a t

    let compare (key : key) ((other, _) : 'a entry) : int = Ord.compare key other
    let empty : 'a t = Empty
    let is_empty = is_empty
    let height = height

    let[@inline] make (left : 'a t) ((key, value) : 'a entry) (right : 'a t) (height : int) : 'a t =
      Node { left; key; value; right; height }

    let[@inline] parts (map : 'a t) : ('a t, 'a entry) Mlc_tree.parts =
      match map with
      | Empty -> Mlc_tree.unreachable ()
      | Node { left; key; value; right; height } -> { left; entry = (key, value); right; height }
  end)

  open Tree

  let found = Mlc_tree.found
  let empty : 'a t = Empty
  let singleton (key : key) (value : 'a) : 'a t = leaf (key, value)
  let cardinal (map : 'a t) : int = cardinal map

  (* ---- Changing one binding ---- *)

  let[@inline] with_root (in_place : bool) (key : key) (value : 'a) (subtree : 'a t) : 'a t =
    match subtree with
    | Empty -> leaf (key, value)
    | Node { left; value = old; right; height; _ } ->
      if Mlc_tree.is_unchanged old value then subtree
      else if in_place then Mlc_tree.replace (Node { left; key; value; right; height }) ~old:subtree
      else Node { left; key; value; right; height }

  let[@inline] add (key : key) (value : 'a) (map : 'a t) : 'a t =
    Tree.change key (fun in_place subtree -> with_root in_place key value subtree) map

  let[@inline] remove (key : key) (map : 'a t) : 'a t = Tree.remove key map

  let[@inline] update (key : key) (f : 'a option -> 'a option) (map : 'a t) : 'a t =
    let revise in_place subtree =
      match f (match subtree with Empty -> None | Node { value = old; _ } -> Some old) with
      | Some value -> with_root in_place key value subtree
      | None -> without_root subtree
    in
    Tree.change key revise map

  let add_to_list (key : key) (x : 'a) (map : 'a list t) : 'a list t =
    update key (fun list -> Some (x :: Option.value list ~default:[])) map

  (* ---- Searching ---- *)

  let value_of (subtree : 'a t) : 'a option =
    match subtree with Node root -> Some root.value | Empty -> None

  let find_opt (key : key) (map : 'a t) : 'a option = locate key value_of map
  let find (key : key) (map : 'a t) : 'a = found (find_opt key map)
  let mem (key : key) (map : 'a t) : bool = not (locate key is_empty map)
  let min_binding_opt (map : 'a t) : (key * 'a) option = first map
  let max_binding_opt (map : 'a t) : (key * 'a) option = last map
  let choose_opt (map : 'a t) : (key * 'a) option = first map
  let min_binding (map : 'a t) : key * 'a = found (first map)
  let max_binding (map : 'a t) : key * 'a = found (last map)
  let choose (map : 'a t) : key * 'a = min_binding map

  let find_first_opt (test : key -> bool) (map : 'a t) : (key * 'a) option =
    boundary ~backwards:false (fun (key, _) -> test key) map

  let find_last_opt (test : key -> bool) (map : 'a t) : (key * 'a) option =
    boundary ~backwards:true (fun (key, _) -> test key) map

  let find_first (test : key -> bool) (map : 'a t) : key * 'a = found (find_first_opt test map)
  let find_last (test : key -> bool) (map : 'a t) : key * 'a = found (find_last_opt test map)

  (* ---- Two maps ---- *)

  let split (key : key) (map : 'a t) : 'a t * 'a option * 'a t =
    let below, at, above = Tree.split key map in
    (below, value_of at, above)

  let join_bound (left : 'a t) (key : key) (value : 'a option) (right : 'a t) : 'a t =
    match value with
    | Some value -> join left (key, value) right
    | None -> concat left right

  (* Divides two maps at the root of the taller: that key, then each map as [split] gives it. *)
  let[@inline] divide (a : 'a t) (b : 'b t) :
      (key * ('a t * 'a option * 'a t) * ('b t * 'b option * 'b t)) option =
    match (a, b) with
    | Node { left; key; value; right; height = own }, _ when own >= height b ->
      Some (key, (left, Some value, right), split key b)
    | _, Node { left; key; value; right; _ } ->
      Some (key, split key a, (left, Some value, right))
    | _, Empty -> None

  let rec merge (f : key -> 'a option -> 'b option -> 'c option) (a : 'a t) (b : 'b t) : 'c t =
    match divide a b with
    | None -> Empty
    | Some (key, (a_below, x, a_above), (b_below, y, b_above)) ->
      let right = merge f a_above b_above in
      let value = f key x y in
      join_bound (merge f a_below b_below) key value right

  let rec union (f : key -> 'a -> 'a -> 'a option) (a : 'a t) (b : 'a t) : 'a t =
    match if is_empty a || is_empty b then None else divide a b with
    | None -> if is_empty a then b else a
    | Some (key, (a_below, x, a_above), (b_below, y, b_above)) ->
      let left = union f a_below b_below in
      let right = union f a_above b_above in
      let value = match (x, y) with Some x, Some y -> f key x y | only, None | None, only -> only in
      join_bound left key value right

  let compare (order : 'a -> 'a -> int) (a : 'a t) (b : 'a t) : int =
    let by_binding (k, x) (l, y) =
      match Ord.compare k l with 0 -> order x y | sign -> sign
    in
    compare_trees by_binding a b

  let equal (same : 'a -> 'a -> bool) (a : 'a t) (b : 'a t) : bool =
    compare (fun x y -> if same x y then 0 else 1) a b = 0

  (* ---- Traversals ---- *)

  let fold (f : key -> 'a -> 'acc -> 'acc) (map : 'a t) (init : 'acc) : 'acc =
    fold (fun (key, value) acc -> f key value acc) map init

  let iter (f : key -> 'a -> unit) (map : 'a t) : unit =
    fold (fun key value () -> f key value) map ()

  let exists (test : key -> 'a -> bool) (map : 'a t) : bool =
    exists (fun (key, value) -> test key value) map

  let for_all (test : key -> 'a -> bool) (map : 'a t) : bool =
    not (exists (fun key value -> not (test key value)) map)

  let filter (keep : key -> 'a -> bool) (map : 'a t) : 'a t =
    filter (fun (key, value) -> keep key value) map

  let partition (test : key -> 'a -> bool) (map : 'a t) : 'a t * 'a t =
    partition (fun (key, value) -> test key value) map

  let rec filter_map (f : key -> 'a -> 'b option) (map : 'a t) : 'b t =
    match map with
    | Empty -> Empty
    | Node { left; key; value; right; _ } ->
      let left = filter_map f left in
      let image = f key value in
      join_bound left key image (filter_map f right)

  let rec mapi (f : key -> 'a -> 'b) (map : 'a t) : 'b t =
    match map with
    | Empty -> Empty
    | Node { left; key; value; right; height } ->
      let left = mapi f left in
      let image = f key value in
      let right = mapi f right in
      Node { left; key; value = image; right; height }

  let map (f : 'a -> 'b) (map : 'a t) : 'b t = mapi (fun _ value -> f value) map

  (* ---- Conversions ---- *)

  let bindings (map : 'a t) : (key * 'a) list = to_list Fun.id map
  let to_list (map : 'a t) : (key * 'a) list = bindings map
  let add_binding (map : 'a t) ((key, value) : key * 'a) : 'a t = add key value map
  let of_list (list : (key * 'a) list) : 'a t = List.fold_left add_binding Empty list
  let to_rev_seq (map : 'a t) : (key * 'a) Seq.t = to_seq Fun.id ~backwards:true map
  let to_seq (map : 'a t) : (key * 'a) Seq.t = to_seq Fun.id ~backwards:false map
  let to_seq_from (key : key) (map : 'a t) : (key * 'a) Seq.t = Tree.to_seq_from Fun.id key map
  let add_seq (seq : (key * 'a) Seq.t) (map : 'a t) : 'a t = Seq.fold_left add_binding map seq
  let of_seq (seq : (key * 'a) Seq.t) : 'a t = add_seq seq Empty
end
