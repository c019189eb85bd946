(* The hash table behind Hashtbl and its functors.

   It has OCaml's buckets, so it iterates in OCaml's order, but no cell is a heap object. Bindings
   sit in one flat array in the order they were added, each with its hash and the slot of the next
   older binding in its bucket. Growing is then one pass over that array, with no rehashing.

   A slot is an index into [entries] plus one, and slot 0 ends a chain.

     bucket:  | 32 bits: a bit for each hash in the chain | 31 bits: the newest slot |
     link:    | removed | 30 bits: the hash     | emptied | 31 bits: the next slot   |

   The bucket's upper bits answer most searches for an absent key without a look at the chain.

   Removing a binding leaves a vacant entry. Compaction squeezes those out, and gives back room
   when most entries are vacant. It renumbers the slots, so it waits until no traversal is under
   way. Until then a vacant entry keeps its contents, as a cell that OCaml has unlinked does.

   A uniform table, which Obj or Marshal may see, is one of Mlc_chains instead. *)

(* A table gets a new store whenever OCaml's gets a new array of buckets. A traversal stays with
   the store that it began on. *)
type ('k, 'v) store = {
  buckets : int array;
  (* Link, key and value. Those from [used] on, and the removed ones, are vacant. *)
  mutable entries : (int * 'k * 'v) array;
  mutable used : int;
}

type ('k, 'v) t = {
  mutable count : int;
  mutable store : ('k, 'v) store;
  mutable traversals : int;
  (* The slots that were removed during the traversals under way. *)
  mutable lingering : int list;
  seed : int;
  first_bucket_count : int;
} [@@abstract]

external is_uniform : ('k, 'v) t -> bool = "%is_uniform"
external makes_uniform : unit -> bool = "%makes_uniform"
external chained : ('k, 'v) t -> ('k, 'v) Mlc_chains.t = "%identity"
external of_chained : ('k, 'v) Mlc_chains.t -> ('k, 'v) t = "%identity"

let slot_mask : int = 0x7FFF_FFFF
let emptied_bit : int = 0x8000_0000
let hash_mask : int = 0x3FFF_FFFF
let most_buckets : int = 0x4000_0000

(* A table with no more entries than this keeps them all. *)
let small_capacity : int = 32
let slot_of (bucket_or_link : int) : int = bucket_or_link land slot_mask
let hash_of (link : int) : int = link lsr 32

let with_slot (bucket_or_link : int) (slot : int) : int =
  bucket_or_link land lnot slot_mask lor slot

let is_vacant (link : int) : bool = link < 0
let filter_bit (hash : int) : int = 1 lsl (31 + (hash lsr 25))
let bucket_count (table : ('k, 'v) t) : int = Array.length table.store.buckets

let length (table : ('k, 'v) t) : int =
  if is_uniform table then (chained table).Mlc_chains.count else table.count

let bucket_index (store : ('k, 'v) store) (hash : int) : int =
  hash land (Array.length store.buckets - 1)

(* A chain leads to ever lower slots. Only a race can make it go round. *)
let[@inline] entry (store : ('k, 'v) store) (slot : int) : int * 'k * 'v =
  let ((link, _, _) as found) = Mlc_racy.get store.entries (slot - 1) in
  Mlc_racy.require (slot_of link < slot);
  found

(* The entry of a slot that a chain led to. Only a race can have emptied it since. *)
let[@inline] binding (store : ('k, 'v) store) (slot : int) : int * 'k * 'v =
  let ((link, _, _) as found) = entry store slot in
  Mlc_racy.require (link land emptied_bit = 0);
  found

let set_entry (store : ('k, 'v) store) (slot : int) (entry : int * 'k * 'v) : unit =
  Mlc_racy.set store.entries (slot - 1) entry

(* It keeps its place in the chain, for a sequence that was about to visit it. *)
let vacant ~(next : int) : int * 'k * 'v =
  (min_int lor emptied_bit lor next, Mlc_slice.unset (), Mlc_slice.unset ())

let vacant_entries (capacity : int) : (int * 'k * 'v) array =
  if capacity > slot_mask then raise Out_of_memory else Mlc_slice.make_room capacity (vacant ~next:0)

let empty_store (bucket_count : int) : ('k, 'v) store =
  { buckets = Array.make bucket_count 0; entries = [||]; used = 0 }

let with_buckets ~(seed : int) ~(first_bucket_count : int) (bucket_count : int) : ('k, 'v) t =
  if makes_uniform () then of_chained (Mlc_chains.create ~seed ~first_bucket_count bucket_count)
  else
    let store = empty_store bucket_count in
    { count = 0; store; traversals = 0; lingering = []; seed; first_bucket_count }

(* The seed, and how many buckets the table had at first and has now. *)
let settings (table : ('k, 'v) t) : int * int * int =
  if is_uniform table then Mlc_chains.settings (chained table)
  else (table.seed, table.first_bucket_count, bucket_count table)

let create ~(seed : int) (expected : int) : ('k, 'v) t =
  let rec enough count =
    if count >= expected || count = most_buckets then count else enough (2 * count)
  in
  let bucket_count = enough 16 in
  with_buckets ~seed ~first_bucket_count:bucket_count bucket_count

(* ---- Making and giving back room ---- *)

(* Needs a free entry. *)
let[@inline] append (store : ('k, 'v) store) (hash : int) (key : 'k) (value : 'v) : unit =
  let index = bucket_index store hash and slot = store.used + 1 in
  let bucket = Array.unsafe_get store.buckets index in
  set_entry store slot ((hash lsl 32) lor slot_of bucket, key, value);
  Array.unsafe_set store.buckets index (with_slot bucket slot lor filter_bit hash);
  store.used <- slot

(* Moves the bindings to a new array of entries in [target], whose buckets are empty. *)
let move (table : ('k, 'v) t) (target : ('k, 'v) store) : unit =
  let { entries; used; _ } = table.store and keeps_slots = table.traversals > 0 in
  target.entries <- vacant_entries (max 8 (2 * if keeps_slots then used else table.count));
  target.used <- 0;
  for index = 0 to used - 1 do
    let link, key, value = Mlc_racy.get entries index in
    if not (is_vacant link) then append target (hash_of link) key value
    else if keeps_slots then target.used <- target.used + 1
  done;
  table.store <- target

(* Takes time for each entry, but none for each bucket: there may be far more of those. *)
let[@inline never] compact (table : ('k, 'v) t) : unit =
  let store = table.store in
  for slot = 1 to store.used do
    let link, _, _ = entry store slot in
    if not (is_vacant link) then
      Array.unsafe_set store.buckets (bucket_index store (hash_of link)) 0
  done;
  move table store

let[@inline never] make_room (table : ('k, 'v) t) : unit =
  let store = table.store in
  if table.traversals = 0 && table.count < store.used then compact table
  else
    let entries = vacant_entries (max 8 ((2 * store.used) + 1)) in
    Array.blit store.entries 0 entries 0 store.used;
    store.entries <- entries

let[@inline never] double_buckets (table : ('k, 'v) t) : unit =
  move table (empty_store (2 * bucket_count table))

let[@inline] is_sparse (table : ('k, 'v) t) : bool =
  Array.length table.store.entries > max small_capacity (4 * table.count)

(* ---- Adding and removing ---- *)

let insert (table : ('k, 'v) t) (hash : int) (key : 'k) (value : 'v) : unit =
  let store = table.store in
  if store.used = Array.length store.entries then make_room table;
  append store hash key value;
  table.count <- table.count + 1;
  if table.count > 2 * Array.length store.buckets then double_buckets table

let[@inline] vacate (table : ('k, 'v) t) (slot : int) : unit =
  let link, key, value = entry table.store slot in
  if table.traversals = 0 then set_entry table.store slot (vacant ~next:(slot_of link))
  else if not (is_vacant link) then (
    set_entry table.store slot (min_int lor link, key, value);
    table.lingering <- slot :: table.lingering)

(* Removes the newest binding with this [hash] whose slot and key pass the [test]. *)
let[@inline] delete (table : ('k, 'v) t) (hash : int) (test : int -> 'k -> bool) : unit =
  let store = table.store in
  let index = bucket_index store hash in
  let bucket = Array.unsafe_get store.buckets index in
  let bypass earlier next =
    if earlier = 0 then
      Array.unsafe_set store.buckets index (if next = 0 then 0 else with_slot bucket next)
    else
      let link, key, value = entry store earlier in
      set_entry store earlier (with_slot link next, key, value)
  in
  let rec from earlier slot =
    if slot <> 0 then
      let link, key, _ = entry store slot in
      if hash_of link = hash && test slot key then (
        bypass earlier (slot_of link);
        vacate table slot;
        table.count <- table.count - 1;
        if is_sparse table && table.traversals = 0 then compact table)
      else from slot (slot_of link)
  in
  if bucket land filter_bit hash <> 0 then from 0 (slot_of bucket)

let clear_store (table : ('k, 'v) t) : unit =
  let store = table.store in
  if table.count > 0 then Array.fill store.buckets 0 (Array.length store.buckets) 0;
  table.count <- 0;
  if table.traversals > 0 then
    for slot = 1 to store.used do
      vacate table slot
    done
  else (
    if is_sparse table then store.entries <- [||]
    else Array.fill store.entries 0 store.used (vacant ~next:0);
    store.used <- 0)

let clear (table : ('k, 'v) t) : unit =
  if is_uniform table then Mlc_chains.clear (chained table) else clear_store table

let reset (table : ('k, 'v) t) : unit =
  if is_uniform table then Mlc_chains.reset (chained table)
  else if bucket_count table = table.first_bucket_count then clear_store table
  else
    (* A traversal's slots must not come to mean other bindings. *)
    let used = if table.traversals > 0 then table.store.used else 0 in
    let buckets = Array.make table.first_bucket_count 0 in
    table.store <- { buckets; entries = vacant_entries used; used };
    table.count <- 0

let copy (table : ('k, 'v) t) : ('k, 'v) t =
  if is_uniform table then of_chained (Mlc_chains.copy (chained table))
  else
    let { buckets; entries; used } = table.store in
    let store = { buckets = Array.copy buckets; entries = Array.copy entries; used } in
    { table with store; traversals = 0; lingering = [] }

(* ---- Traversals ---- *)

(* Folds over the chain of a bucket. Only inside [traverse] may [f] change the table. *)
let fold_bucket (f : int -> 'k -> 'v -> 'acc -> 'acc) (store : ('k, 'v) store) (bucket : int)
    (init : 'acc) : 'acc =
  let rec from slot acc =
    if slot = 0 then acc
    else
      let link, key, value = binding store slot in
      from (slot_of link) (f slot key value acc)
  in
  from (slot_of bucket) init

(* Several domains may traverse a table that none of them changes. *)
let[@inline] count_traversals (table : ('k, 'v) t) (change : int) : unit =
  let rec attempt () =
    let seen = table.traversals in
    if not (Mlc_shared.swap table.traversals seen (seen + change)) then attempt ()
  in
  if Mlc_shared.has_domains () then attempt () else table.traversals <- table.traversals + change

let end_traversal (table : ('k, 'v) t) : unit =
  count_traversals table (-1);
  if table.traversals = 0 && table.lingering <> [] then (
    List.iter (vacate table) table.lingering;
    table.lingering <- [];
    if is_sparse table then compact table)

let[@inline] traverse (f : int -> 'k -> 'v -> 'acc -> 'acc) (table : ('k, 'v) t) (init : 'acc) :
    'acc =
  let store = table.store in
  count_traversals table 1;
  match Array.fold_left (fun acc bucket -> fold_bucket f store bucket acc) init store.buckets with
  | result ->
    end_traversal table;
    result
  | exception failure ->
    end_traversal table;
    raise failure

let fold (f : 'k -> 'v -> 'acc -> 'acc) (table : ('k, 'v) t) (init : 'acc) : 'acc =
  if is_uniform table then Mlc_chains.fold f (chained table) init
  else traverse (fun _ key value acc -> f key value acc) table init

let filter_map_inplace (f : 'k -> 'v -> 'v option) (table : ('k, 'v) t) : unit =
  if is_uniform table then Mlc_chains.filter_map_inplace f (chained table)
  else
    let visit slot key value () =
      let outcome = f key value in
      let link, _, _ = entry table.store slot in
      if not (is_vacant link) then
        match outcome with
        | Some value -> set_entry table.store slot (link, key, value)
        | None -> delete table (hash_of link) (fun other _ -> other = slot)
    in
    traverse visit table ()

(* Nothing tells when a sequence is dropped, so it cannot hold up compaction. It finishes each
   chain in the entries where it began it. *)
let to_seq (table : ('k, 'v) t) : ('k * 'v) Seq.t =
  if is_uniform table then Mlc_chains.to_seq (chained table)
  else
    let store = table.store in
    let rec from entries index slot =
      if slot > 0 then
        let link, key, value = Mlc_racy.get entries (slot - 1) in
        Mlc_racy.require (slot_of link < slot);
        if is_vacant link then from entries index (slot_of link)
        else Seq.Cons ((key, value), fun () -> from entries index (slot_of link))
      else if index = Array.length store.buckets then Seq.Nil
      else from store.entries (index + 1) (slot_of (Array.unsafe_get store.buckets index))
    in
    fun () -> from [||] 0 0

let chain_lengths (table : ('k, 'v) t) : int array =
  if is_uniform table then Mlc_chains.lengths (chained table)
  else
    let store = table.store in
    Array.map (fun bucket -> fold_bucket (fun _ _ _ n -> n + 1) store bucket 0) store.buckets

(* ---- What [compare] and [Hashtbl.hash] see ---- *)

type ('k, 'v) chain = End | Link of 'k * 'v * ('k, 'v) chain

(* The table as OCaml lays it out, with the chains of the first [filled] buckets. *)
let as_chains (table : ('k, 'v) t) ~(filled : int) : int * ('k, 'v) chain array * int * int =
  let rec reverse onto = function
    | End -> onto
    | Link (key, value, rest) -> reverse (Link (key, value, onto)) rest
  in
  let push _ key value rest = Link (key, value, rest) in
  let chains = Array.make (bucket_count table) End in
  for index = 0 to min filled (Array.length chains) - 1 do
    chains.(index) <- reverse End (fold_bucket push table.store table.store.buckets.(index) End)
  done;
  (table.count, chains, table.seed, table.first_bucket_count)

let[@compared] [@specialised] compared (table : ('k, 'v) t) :
    int * ('k, 'v) chain array * int * int =
  as_chains table ~filled:max_int

(* A hash looks at no more than 256 values. *)
let[@hashed] [@specialised] hashed (table : ('k, 'v) t) :
    int * ('k, 'v) chain array * int * int =
  as_chains table ~filled:256

(* ---- Operations on keys ---- *)

module Keyed (Key : Mlc_chains.Key) = struct
  open struct
    module Chains = Mlc_chains.Keyed (Key)

    let hash (table : ('k Key.key, 'v) t) (key : 'k Key.key) : int =
      Key.seeded_hash table.seed key land hash_mask

    (* The slot of the newest binding of [key] from [slot] on, or 0. *)
    let rec search (table : ('k Key.key, 'v) t) (hash : int) (key : 'k Key.key) (slot : int) : int =
      if slot = 0 then 0
      else
        let link, candidate, _ = entry table.store slot in
        if hash_of link = hash && Key.equal key candidate then slot
        else search table hash key (slot_of link)

    let[@inline] locate (table : ('k Key.key, 'v) t) (hash : int) (key : 'k Key.key) : int =
      let store = table.store in
      let bucket = Array.unsafe_get store.buckets (bucket_index store hash) in
      if bucket land filter_bit hash = 0 then 0 else search table hash key (slot_of bucket)
  end

  let add (table : ('k Key.key, 'v) t) (key : 'k Key.key) (value : 'v) : unit =
    if is_uniform table then Chains.add (chained table) key value
    else insert table (hash table key) key value

  let mem (table : ('k Key.key, 'v) t) (key : 'k Key.key) : bool =
    if is_uniform table then Chains.mem (chained table) key
    else locate table (hash table key) key <> 0

  let find_opt (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v option =
    if is_uniform table then Chains.find_opt (chained table) key
    else
      match locate table (hash table key) key with
      | 0 -> None
      | slot ->
        let _, _, value = binding table.store slot in
        Some value

  let find (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v =
    match find_opt table key with Some value -> value | None -> raise Not_found

  let find_all (table : ('k Key.key, 'v) t) (key : 'k Key.key) : 'v list =
    if is_uniform table then Chains.find_all (chained table) key
    else
      let hash = hash table key in
      let rec from slot =
        if slot = 0 then []
        else
          let link, _, value = binding table.store slot in
          value :: from (search table hash key (slot_of link))
      in
      from (locate table hash key)

  let replace (table : ('k Key.key, 'v) t) (key : 'k Key.key) (value : 'v) : unit =
    if is_uniform table then Chains.replace (chained table) key value
    else
      let hash = hash table key in
      match locate table hash key with
      | 0 -> insert table hash key value
      | slot ->
        let link, _, _ = entry table.store slot in
        set_entry table.store slot (link, key, value)

  let remove (table : ('k Key.key, 'v) t) (key : 'k Key.key) : unit =
    if is_uniform table then Chains.remove (chained table) key
    else delete table (hash table key) (fun _ candidate -> Key.equal key candidate)

  let add_seq (table : ('k Key.key, 'v) t) (bindings : ('k Key.key * 'v) Seq.t) : unit =
    Seq.iter (fun (key, value) -> add table key value) bindings

  let replace_seq (table : ('k Key.key, 'v) t) (bindings : ('k Key.key * 'v) Seq.t) : unit =
    Seq.iter (fun (key, value) -> replace table key value) bindings
end

(* What Hashtbl.S and Hashtbl.SeededS share. *)
module type S = sig
  type key
  type !'a t
  type statistics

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
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end
