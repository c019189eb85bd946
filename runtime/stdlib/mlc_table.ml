(* The hash table behind Hashtbl and its functors.

   It has OCaml's buckets, so it iterates in OCaml's order, but no cell is a heap object. Bindings
   sit in one flat array in the order they were added, each with its hash and the slot of the next
   older binding in its bucket. Growing is then one pass over that array, with no rehashing.

   A slot is an index into [entries] plus one, and slot 0 ends a chain.

     bucket:  | 32 bits: a bit for each hash in the chain | 31 bits: the newest slot |
     link:    | removed | 30 bits: the hash               | 32 bits: the next slot   |

   The bucket's upper bits answer most searches for an absent key without a look at the chain. *)

type ('k, 'v) t = {
  mutable count : int;
  mutable buckets : int array;
  (* Link, key and value. Those from [used] on, and the removed ones, are vacant. *)
  mutable entries : (int * 'k * 'v) array;
  mutable used : int;
  seed : int;
  first_bucket_count : int;
}

let slot_mask : int = 0x7FFF_FFFF
let hash_mask : int = 0x3FFF_FFFF
let most_buckets : int = 0x4000_0000
let slot_of (bucket_or_link : int) : int = bucket_or_link land slot_mask
let hash_of (link : int) : int = link lsr 32

let with_slot (bucket_or_link : int) (slot : int) : int =
  bucket_or_link land lnot slot_mask lor slot

let is_vacant (link : int) : bool = link < 0
let filter_bit (hash : int) : int = 1 lsl (31 + (hash lsr 25))

let bucket_index (table : ('k, 'v) t) (hash : int) : int =
  hash land (Array.length table.buckets - 1)

let entry (table : ('k, 'v) t) (slot : int) : int * 'k * 'v =
  Array.unsafe_get table.entries (slot - 1)

let set_entry (table : ('k, 'v) t) (slot : int) (entry : int * 'k * 'v) : unit =
  Array.unsafe_set table.entries (slot - 1) entry

(* It keeps its place in the chain, for a traversal that was about to visit it. *)
let vacant ~(next : int) : int * 'k * 'v =
  (min_int lor next, Mlc_slice.unset (), Mlc_slice.unset ())

let with_buckets ~(seed : int) ~(first_bucket_count : int) (bucket_count : int) : ('k, 'v) t =
  let buckets = Array.make bucket_count 0 in
  { count = 0; buckets; entries = [||]; used = 0; seed; first_bucket_count }

let create ~(seed : int) (expected : int) : ('k, 'v) t =
  let rec enough count =
    if count >= expected || count = most_buckets then count else enough (2 * count)
  in
  let bucket_count = enough 16 in
  with_buckets ~seed ~first_bucket_count:bucket_count bucket_count

let clear (table : ('k, 'v) t) : unit =
  if table.count > 0 then Array.fill table.buckets 0 (Array.length table.buckets) 0;
  Array.fill table.entries 0 table.used (vacant ~next:0);
  table.count <- 0;
  table.used <- 0

let reset (table : ('k, 'v) t) : unit =
  if Array.length table.buckets > table.first_bucket_count then (
    table.buckets <- Array.make table.first_bucket_count 0;
    table.entries <- [||];
    table.used <- 0);
  clear table

let copy (table : ('k, 'v) t) : ('k, 'v) t =
  { table with buckets = Array.copy table.buckets; entries = Array.copy table.entries }

(* ---- Adding and removing ---- *)

(* Needs a free entry. *)
let[@inline] append (table : ('k, 'v) t) (hash : int) (key : 'k) (value : 'v) : unit =
  let index = bucket_index table hash and slot = table.used + 1 in
  let bucket = Array.unsafe_get table.buckets index in
  set_entry table slot ((hash lsl 32) lor slot_of bucket, key, value);
  Array.unsafe_set table.buckets index (with_slot bucket slot lor filter_bit hash);
  table.used <- slot

(* Moves the bindings to new arrays, leaving the old ones to any traversal under way. The
   capacity is never far below the number of buckets, so the additions that fill it repay this. *)
let[@inline never] rebuild (table : ('k, 'v) t) (bucket_count : int) : unit =
  let entries = table.entries and used = table.used in
  let capacity = max (2 * table.count) (bucket_count / 2) in
  if capacity > slot_mask then raise Out_of_memory;
  table.buckets <- Array.make bucket_count 0;
  table.entries <- Array.make capacity (vacant ~next:0);
  table.used <- 0;
  for index = 0 to used - 1 do
    let link, key, value = Array.unsafe_get entries index in
    if not (is_vacant link) then append table (hash_of link) key value
  done

let insert (table : ('k, 'v) t) (hash : int) (key : 'k) (value : 'v) : unit =
  let bucket_count = Array.length table.buckets in
  if table.count = 2 * bucket_count then rebuild table (2 * bucket_count)
  else if table.used = Array.length table.entries then rebuild table bucket_count;
  append table hash key value;
  table.count <- table.count + 1

(* Removes the newest binding with this [hash] whose slot and key pass the [test]. *)
let[@inline] delete (table : ('k, 'v) t) (hash : int) (test : int -> 'k -> bool) : unit =
  let index = bucket_index table hash in
  let bucket = Array.unsafe_get table.buckets index in
  let bypass earlier next =
    if earlier = 0 then
      Array.unsafe_set table.buckets index (if next = 0 then 0 else with_slot bucket next)
    else
      let link, key, value = entry table earlier in
      set_entry table earlier (with_slot link next, key, value)
  in
  let rec from earlier slot =
    if slot <> 0 then
      let link, key, _ = entry table slot in
      let next = slot_of link in
      if hash_of link = hash && test slot key then (
        bypass earlier next;
        set_entry table slot (vacant ~next);
        table.count <- table.count - 1)
      else from slot next
  in
  if bucket land filter_bit hash <> 0 then from 0 (slot_of bucket)

(* ---- Traversals ---- *)

(* Folds over the chain of a bucket. [f] may change the table. *)
let fold_bucket (f : int -> 'k -> 'v -> 'acc -> 'acc) (entries : (int * 'k * 'v) array)
    (bucket : int) (init : 'acc) : 'acc =
  let rec from slot acc =
    if slot = 0 then acc
    else
      let link, key, value = Array.unsafe_get entries (slot - 1) in
      from (slot_of link) (if is_vacant link then acc else f slot key value acc)
  in
  from (slot_of bucket) init

(* The buckets and entries to go on with, if the table changed during a traversal. As in OCaml, the
   traversal sees changes until the number of buckets changes. *)
let refresh (table : ('k, 'v) t) (buckets : int array) (entries : (int * 'k * 'v) array) :
    int array * (int * 'k * 'v) array =
  if Array.length table.buckets = Array.length buckets then (table.buckets, table.entries)
  else (buckets, entries)

let fold (f : 'k -> 'v -> 'acc -> 'acc) (table : ('k, 'v) t) (init : 'acc) : 'acc =
  let rec from buckets entries index acc =
    if index = Array.length buckets then acc
    else
      let bucket = Array.unsafe_get buckets index in
      let acc = fold_bucket (fun _ key value acc -> f key value acc) entries bucket acc in
      let buckets, entries = refresh table buckets entries in
      from buckets entries (index + 1) acc
  in
  from table.buckets table.entries 0 init

let filter_map_inplace (f : 'k -> 'v -> 'v option) (table : ('k, 'v) t) : unit =
  let entries = table.entries in
  let visit slot key value () =
    let outcome = f key value in
    let link, _, _ = Array.unsafe_get entries (slot - 1) in
    if table.entries == entries && not (is_vacant link) then
      match outcome with
      | Some value -> set_entry table slot (link, key, value)
      | None -> delete table (hash_of link) (fun other _ -> other = slot)
  in
  Array.iter
    (fun bucket -> if table.entries == entries then fold_bucket visit entries bucket ())
    table.buckets

let to_seq (table : ('k, 'v) t) : ('k * 'v) Seq.t =
  let rec from buckets entries index slot =
    if slot > 0 then
      let link, key, value = Array.unsafe_get entries (slot - 1) in
      if is_vacant link then from buckets entries index (slot_of link)
      else Seq.Cons ((key, value), fun () -> from buckets entries index (slot_of link))
    else if index = Array.length buckets then Seq.Nil
    else
      let buckets, entries = refresh table buckets entries in
      from buckets entries (index + 1) (slot_of (Array.unsafe_get buckets index))
  in
  let { buckets; entries; _ } = table in
  fun () -> from buckets entries 0 0

(* A copy whose contents depend only on what each bucket holds. The compiler applies it before [=]
   or [compare], so that two tables are equal exactly when OCaml's would be. *)
let canonical (table : ('k, 'v) t) : ('k, 'v) t =
  let { seed; first_bucket_count; count; entries; _ } = table in
  let empty = with_buckets ~seed ~first_bucket_count (Array.length table.buckets) in
  let copy = { empty with count; entries = Array.make count (vacant ~next:0) } in
  let add slot key value () =
    let link, _, _ = entry table slot in
    append copy (hash_of link) key value
  in
  Array.iter (fun bucket -> fold_bucket add entries bucket ()) table.buckets;
  copy

let chain_lengths (table : ('k, 'v) t) : int array =
  Array.map (fun bucket -> fold_bucket (fun _ _ _ n -> n + 1) table.entries bucket 0) table.buckets

(* ---- Operations on keys ---- *)

(* ['k key] is ['k] for Hashtbl itself, and one fixed type for its functors. *)
module type Key = sig
  type 'k key

  val equal : 'k key -> 'k key -> bool
  val seeded_hash : int -> 'k key -> int
end

module Keyed (Key : Key) = struct
  open struct
    let hash (table : ('k Key.key, 'v) t) (key : 'k Key.key) : int =
      Key.seeded_hash table.seed key land hash_mask

    (* The slot of the newest binding of [key] from [slot] on, or 0. *)
    let rec search (table : ('k Key.key, 'v) t) (hash : int) (key : 'k Key.key) (slot : int) : int =
      if slot = 0 then 0
      else
        let link, candidate, _ = entry table slot in
        if hash_of link = hash && Key.equal key candidate then slot
        else search table hash key (slot_of link)

    let[@inline] locate (table : ('k Key.key, 'v) t) (hash : int) (key : 'k Key.key) : int =
      let bucket = Array.unsafe_get table.buckets (bucket_index table hash) in
      if bucket land filter_bit hash = 0 then 0 else search table hash key (slot_of bucket)
  end

  let add (table : ('k Key.key, 'v) t) (key : 'k Key.key) (value : 'v) : unit =
    insert table (hash table key) key value

  let mem (table : ('k Key.key, 'v) t) (key : 'k Key.key) : bool =
    locate table (hash table key) key <> 0

  let find_opt (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v option =
    match locate table (hash table key) key with
    | 0 -> None
    | slot ->
      let _, _, value = entry table slot in
      Some value

  let find (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v =
    match find_opt table key with Some value -> value | None -> raise Not_found

  let find_all (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v list =
    let hash = hash table key in
    let rec from slot =
      if slot = 0 then []
      else
        let link, _, value = entry table slot in
        value :: from (search table hash key (slot_of link))
    in
    from (locate table hash key)

  let replace (table : ('k Key.key, 'v) t) (key : 'k Key.key) (value : 'v) : unit =
    let hash = hash table key in
    match locate table hash key with
    | 0 -> insert table hash key value
    | slot ->
      let link, _, _ = entry table slot in
      set_entry table slot (link, key, value)

  let remove (table : ('k Key.key, 'v) t) (key : 'k Key.key) : unit =
    delete table (hash table key) (fun _ candidate -> Key.equal key candidate)

  let add_seq (table : ('k Key.key, 'v) t) (bindings : ('k Key.key * 'v) Seq.t) : unit =
    Seq.iter (fun (key, value) -> add table key value) bindings

  let replace_seq (table : ('k Key.key, 'v) t) (bindings : ('k Key.key * 'v) Seq.t) : unit =
    Seq.iter (fun (key, value) -> replace table key value) bindings
end

(* What Hashtbl.S and Hashtbl.SeededS share. *)
module type S = sig
  type key
  type 'a t

  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val replace : 'a t -> key -> 'a -> unit
  val mem : 'a t -> key -> bool
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val fold : (key -> 'a -> 'acc -> 'acc) -> 'a t -> 'acc -> 'acc
  val length : 'a t -> int
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end
