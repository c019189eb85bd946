(* Arrays of weak pointers, and sets whose members may be collected. *)

open struct
  module Raw = Mlc_weak
end

type !'a t = { slots : Mlc_weak.t; witness : 'a Mlc_weak.witness } [@@abstract]

let create (length : int) : 'a t = { slots = Raw.checked_create "Weak.create" length; witness = [||] }
let length (array : 'a t) : int = Raw.length array.slots

open struct
  let[@inline] word_for (array : 'a t) (value : 'a option) : Raw.word =
    match value with None -> Raw.empty | Some value -> Raw.to_word array.witness value
end

let[@inline] set (array : 'a t) (index : int) (value : 'a option) : unit =
  Raw.checked_set_key "Weak.set" array.slots index (word_for array value)

let[@inline] get (array : 'a t) (index : int) : 'a option =
  Raw.to_option array.witness (Raw.checked_key "Weak.get" array.slots index)

let get_copy (array : 'a t) (index : int) : 'a option =
  Raw.copy_to_option array.witness (Raw.checked_key "Weak.get_copy" array.slots index)

let[@inline] check (array : 'a t) (index : int) : bool =
  not (Raw.is_empty (Raw.checked_key "Weak.check" array.slots index))

let fill (array : 'a t) (start : int) (count : int) (value : 'a option) : unit =
  Raw.check_range "Weak.fill" array.slots start count;
  let held = word_for array value in
  for index = start to start + count - 1 do
    Raw.set_key array.slots index held
  done

let blit (source : 'a t) (from : int) (target : 'a t) (at : int) (count : int) : unit =
  (* This copies nothing, but makes the two arrays store their values alike. *)
  Array.blit source.witness 0 target.witness 0 0;
  Raw.checked_blit "Weak.blit" source.slots from target.slots at count

module type S = sig
  type data
  type t

  val create : int -> t
  val clear : t -> unit
  val merge : t -> data -> data
  val add : t -> data -> unit
  val remove : t -> data -> unit
  val find : t -> data -> data
  val find_opt : t -> data -> data option
  val find_all : t -> data -> data list
  val mem : t -> data -> bool
  val iter : (data -> unit) -> t -> unit
  val fold : (data -> 'acc -> 'acc) -> t -> 'acc -> 'acc
  val count : t -> int
  val stats : t -> int * int * int * int * int * int
end

module Make (H : Hashtbl.HashedType) : S with type data = H.t = struct
  module Table = Mlc_weak_set

  type data = H.t
  type t = { table : Table.t; witness : data Raw.witness }

  let create (expected : int) : t = { table = Table.create expected; witness = [||] }
  let clear (set : t) : unit = Table.clear set.table
  let count (set : t) : int = Table.count set.table

  let add (set : t) (value : data) : unit =
    let code = Table.code_of_hash (H.hash value) in
    Table.add set.table code (Raw.to_word set.witness value)

  (* The first member that is equal to [value] and that [accept] takes, or the empty word. *)
  let[@inline] search (set : t) (code : int) (value : data)
      ~(accept : Raw.t -> int -> data -> bool) : Raw.word =
    Table.search set.table code (fun slots index held ->
        let member = Raw.of_word set.witness held in
        H.equal member value && accept slots index member)

  let lookup (set : t) (code : int) (value : data) : Raw.word =
    search set code value ~accept:(fun _ _ _ -> true)

  let merge (set : t) (value : data) : data =
    let code = Table.code_of_hash (H.hash value) in
    let found = lookup set code value in
    if Raw.is_empty found then (
      Table.add set.table code (Raw.to_word set.witness value);
      value)
    else Raw.of_word set.witness found

  let[@inline] find_opt (set : t) (value : data) : data option =
    Raw.to_option set.witness (lookup set (Table.code_of_hash (H.hash value)) value)

  let find (set : t) (value : data) : data =
    match find_opt set value with Some member -> member | None -> raise Not_found

  let mem (set : t) (value : data) : bool = Option.is_some (find_opt set value)

  let remove (set : t) (value : data) : unit =
    let accept slots index _ = Raw.set_key slots index Raw.empty; true in
    ignore (search set (Table.code_of_hash (H.hash value)) value ~accept)

  let find_all (set : t) (value : data) : data list =
    let found = ref [] in
    let accept _ _ member = found := member :: !found; false in
    ignore (search set (Table.code_of_hash (H.hash value)) value ~accept);
    !found

  let fold (f : data -> 'acc -> 'acc) (set : t) (init : 'acc) : 'acc =
    Table.fold (fun held so_far -> f (Raw.of_word set.witness held) so_far) set.table init

  let iter (f : data -> unit) (set : t) : unit = fold (fun member () -> f member) set ()

  (* Each slot is a bucket with room for one member. *)
  let stats (set : t) : int * int * int * int * int * int =
    let capacity = Table.capacity set.table in
    (capacity, count set, capacity, 1, 1, 1)
end
