(* Single ephemerons, tables and buckets, written once for keys of one, two or any number of parts. *)

open struct
  module Raw = Mlc_weak
end

(* How a key is spread over the keys of an ephemeron. ['k] and ['l] are the types of its parts. *)
module type Shape = sig
  type ('k, 'l) key
  type ('k, 'l) witnesses

  val witnesses : unit -> ('k, 'l) witnesses
  val size : ('k, 'l) key -> int
  val store : ('k, 'l) witnesses -> Mlc_weak.t -> ('k, 'l) key -> unit

  (* Whether no part has died, and each passes its test against the given one. *)
  val matches :
    ('k -> 'k -> bool) -> ('l -> 'l -> bool) -> ('k, 'l) witnesses -> Mlc_weak.t -> ('k, 'l) key -> bool
end

open struct
  let[@inline] part_matches (equal : 'k -> 'k -> bool) (witness : 'k Raw.witness)
      (ephemeron : Raw.t) (index : int) (part : 'k) : bool =
    let held = Raw.key ephemeron index in
    (not (Raw.is_empty held)) && equal part (Raw.of_word witness held)

  let is_alive (ephemeron : Raw.t) : bool =
    let rec from index = index < 0 || (Raw.has_key ephemeron index && from (index - 1)) in
    from (Raw.length ephemeron - 1)
end

module One = struct
  type ('k, 'l) key = 'k
  type ('k, 'l) witnesses = 'k Mlc_weak.witness

  let witnesses () : 'k Raw.witness = [||]
  let size (_ : 'k) : int = 1

  let store (witness : 'k Raw.witness) (ephemeron : Raw.t) (key : 'k) : unit =
    Raw.set_key ephemeron 0 (Raw.to_word witness key)

  let[@inline] matches (equal : 'k -> 'k -> bool) (_ : 'l -> 'l -> bool) (witness : 'k Raw.witness)
      (ephemeron : Raw.t) (key : 'k) : bool =
    part_matches equal witness ephemeron 0 key
end

module Two = struct
  type ('k, 'l) key = 'k * 'l
  type ('k, 'l) witnesses = 'k Mlc_weak.witness * 'l Mlc_weak.witness

  let witnesses () : ('k, 'l) witnesses = ([||], [||])
  let size (_ : 'k * 'l) : int = 2

  let store (witnesses : ('k, 'l) witnesses) (ephemeron : Raw.t) ((first, second) : 'k * 'l) : unit =
    Raw.set_key ephemeron 0 (Raw.to_word (fst witnesses) first);
    Raw.set_key ephemeron 1 (Raw.to_word (snd witnesses) second)

  let[@inline] matches (equal_first : 'k -> 'k -> bool) (equal_second : 'l -> 'l -> bool)
      (witnesses : ('k, 'l) witnesses) (ephemeron : Raw.t) ((first, second) : 'k * 'l) : bool =
    part_matches equal_first (fst witnesses) ephemeron 0 first
    && part_matches equal_second (snd witnesses) ephemeron 1 second
end

module Many = struct
  type ('k, 'l) key = 'k array
  type ('k, 'l) witnesses = 'k Mlc_weak.witness

  let witnesses () : 'k Raw.witness = [||]
  let size (parts : 'k array) : int = Array.length parts

  let store (witness : 'k Raw.witness) (ephemeron : Raw.t) (parts : 'k array) : unit =
    Array.iteri (fun index part -> Raw.set_key ephemeron index (Raw.to_word witness part)) parts

  let[@inline] matches (equal : 'k -> 'k -> bool) (_ : 'l -> 'l -> bool) (witness : 'k Raw.witness)
      (ephemeron : Raw.t) (parts : 'k array) : bool =
    let rec from index =
      index < 0 || (part_matches equal witness ephemeron index parts.(index) && from (index - 1))
    in
    Raw.length ephemeron = Array.length parts && from (Array.length parts - 1)
end

module type Table = sig
  type key
  type !'a t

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
  val length : 'a t -> int
  val stats : 'a t -> Hashtbl.statistics
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
  val clean : 'a t -> unit
  val stats_alive : 'a t -> Hashtbl.statistics
end

(* ---- The part of a table that knows no types ---- *)

(* The newest binding comes first. *)
type chain = End | Link of { hash : int; ephemeron : Mlc_weak.t; mutable next : chain }

module Chains = struct
  (* The length is a power of two. The count includes bindings that have died. *)
  type t = { mutable heads : chain array; mutable count : int; first_length : int }

  let create (expected : int) : t =
    let rec length_from length =
      if length >= expected || 2 * length > Sys.max_array_length then length
      else length_from (2 * length)
    in
    let first_length = length_from 16 in
    { heads = Array.make first_length End; count = 0; first_length }

  let empty (chains : t) ~(length : int) : unit =
    chains.heads <- Array.make length End;
    chains.count <- 0

  let[@inline] index (heads : chain array) (hash : int) : int = hash land (Array.length heads - 1)

  let[@inline] head ({ heads; _ } : t) (hash : int) : chain =
    Array.unsafe_get heads (index heads hash)

  let push (heads : chain array) (hash : int) (ephemeron : Raw.t) : unit =
    heads.(index heads hash) <- Link { hash; ephemeron; next = heads.(index heads hash) }

  let rec fold (f : 'acc -> int -> Raw.t -> 'acc) (so_far : 'acc) (chain : chain) : 'acc =
    match chain with
    | End -> so_far
    | Link { hash; ephemeron; next } -> fold f (f so_far hash ephemeron) next

  let rehashed (chains : t) ~(length : int) : chain array =
    let heads = Array.make length End in
    let move chain =
      let oldest_first = fold (fun next hash ephemeron -> Link { hash; ephemeron; next }) End chain in
      fold (fun () -> push heads) () oldest_first
    in
    Array.iter move chains.heads;
    heads

  let copy (chains : t) : t =
    { chains with heads = rehashed chains ~length:(Array.length chains.heads) }

  (* Takes from one chain each binding that [goes] picks. *)
  let[@inline] unlink (chains : t) (index : int) ~(goes : int -> Raw.t -> bool) : unit =
    let heads = chains.heads in
    let rec walk previous = function
      | End -> ()
      | Link { hash; ephemeron; next } when goes hash ephemeron ->
        (match previous with End -> heads.(index) <- next | Link link -> link.next <- next);
        chains.count <- chains.count - 1;
        walk previous next
      | Link { next; _ } as link -> walk link next
    in
    walk End heads.(index)

  let clean (chains : t) : unit =
    for index = 0 to Array.length chains.heads - 1 do
      unlink chains index ~goes:(fun _ ephemeron -> not (is_alive ephemeron))
    done

  let add (chains : t) (hash : int) (ephemeron : Raw.t) : unit =
    push chains.heads hash ephemeron;
    chains.count <- chains.count + 1;
    let length = Array.length chains.heads in
    if chains.count > 2 * length then (
      clean chains;
      if chains.count >= length / 2 then chains.heads <- rehashed chains ~length:(2 * length))

  let stats (chains : t) ~(counts : Raw.t -> bool) : Hashtbl.statistics =
    let count so_far _ ephemeron = if counts ephemeron then so_far + 1 else so_far in
    let lengths = Array.map (fold count 0) chains.heads in
    {
      num_bindings = Array.fold_left ( + ) 0 lengths;
      num_buckets = Array.length lengths;
      max_bucket_length = Array.fold_left max 0 lengths;
      bucket_histogram = Mlc_hash.histogram lengths;
    }
end

module Make (Shape : Shape) = struct
  let fill (keys : ('k, 'l) Shape.witnesses) (values : 'd Raw.witness) (ephemeron : Raw.t)
      (key : ('k, 'l) Shape.key) (data : 'd) : unit =
    Raw.set_data ephemeron (Raw.to_word values data);
    Shape.store keys ephemeron key

  let bind (keys : ('k, 'l) Shape.witnesses) (values : 'd Raw.witness) (key : ('k, 'l) Shape.key)
      (data : 'd) : Raw.t =
    let ephemeron = Raw.create (Shape.size key) in
    fill keys values ephemeron key data;
    ephemeron

  type ('k, 'l, 'd) t = {
    ephemeron : Mlc_weak.t;
    keys : ('k, 'l) Shape.witnesses;
    values : 'd Mlc_weak.witness;
  } [@@abstract]

  let make (key : ('k, 'l) Shape.key) (data : 'd) : ('k, 'l, 'd) t =
    let keys = Shape.witnesses () and values : 'd Raw.witness = [||] in
    { ephemeron = bind keys values key data; keys; values }

  let has_key (key : ('k, 'l) Shape.key) (single : ('k, 'l, 'd) t) : bool =
    Shape.matches ( == ) ( == ) single.keys single.ephemeron key

  let query (single : ('k, 'l, 'd) t) (key : ('k, 'l) Shape.key) : 'd option =
    let held = Raw.data single.ephemeron in
    if has_key key single then Raw.to_option single.values held else None

  type ('k, 'l, 'd) bucket = ('k, 'l, 'd) t list ref

  module Bucket = struct
    let add (bucket : ('k, 'l, 'd) bucket) (key : ('k, 'l) Shape.key) (data : 'd) : unit =
      bucket := make key data :: !bucket

    let remove (bucket : ('k, 'l, 'd) bucket) (key : ('k, 'l) Shape.key) : unit =
      match List.find_index (has_key key) !bucket with
      | Some found -> bucket := List.filteri (fun index _ -> index <> found) !bucket
      | None -> ()

    let find (bucket : ('k, 'l, 'd) bucket) (key : ('k, 'l) Shape.key) : 'd option =
      List.find_map (fun single -> query single key) !bucket

    let make () : ('k, 'l, 'd) bucket = ref []
    let length (bucket : ('k, 'l, 'd) bucket) : int = List.length !bucket
    let clear (bucket : ('k, 'l, 'd) bucket) : unit = bucket := []
  end

  module Table (Key : sig
    type first
    type second

    val equal_first : first -> first -> bool
    val equal_second : second -> second -> bool
    val seeded_hash : int -> (first, second) Shape.key -> int
  end) =
  struct
    type key = (Key.first, Key.second) Shape.key

    type 'a t = {
      chains : Chains.t;
      seed : int;
      key_witnesses : (Key.first, Key.second) Shape.witnesses;
      witness : 'a Mlc_weak.witness;
    }

    let create_seeded ?(random : bool option) (expected : int) : 'a t =
      let is_random = Option.value random ~default:(Hashtbl.is_randomized ()) in
      let seed = if is_random then Mlc_hash.random_seed () else 0 in
      { chains = Chains.create expected; seed; key_witnesses = Shape.witnesses (); witness = [||] }

    let clear ({ chains; _ } : 'a t) : unit = Chains.empty chains ~length:(Array.length chains.heads)
    let reset ({ chains; _ } : 'a t) : unit = Chains.empty chains ~length:chains.first_length
    let copy (table : 'a t) : 'a t = { table with chains = Chains.copy table.chains }
    let length (table : 'a t) : int = table.chains.count
    let clean (table : 'a t) : unit = Chains.clean table.chains
    let stats (table : 'a t) : Hashtbl.statistics = Chains.stats table.chains ~counts:(fun _ -> true)
    let stats_alive (table : 'a t) : Hashtbl.statistics = Chains.stats table.chains ~counts:is_alive

    let[@inline] matches (table : 'a t) (ephemeron : Raw.t) (key : key) : bool =
      Shape.matches Key.equal_first Key.equal_second table.key_witnesses ephemeron key

    let rec search (table : 'a t) (hash : int) (key : key) (chain : chain) : chain =
      match chain with
      | Link link when link.hash <> hash || not (matches table link.ephemeron key) ->
        search table hash key link.next
      | _ -> chain

    let[@inline] first (table : 'a t) (hash : int) (key : key) : chain =
      search table hash key (Chains.head table.chains hash)

    let add (table : 'a t) (key : key) (data : 'a) : unit =
      let hash = Key.seeded_hash table.seed key in
      Chains.add table.chains hash (bind table.key_witnesses table.witness key data)

    let replace (table : 'a t) (key : key) (data : 'a) : unit =
      let hash = Key.seeded_hash table.seed key in
      match first table hash key with
      | Link { ephemeron; _ } -> fill table.key_witnesses table.witness ephemeron key data
      | End -> Chains.add table.chains hash (bind table.key_witnesses table.witness key data)

    (* Dead bindings with the same hash go too, if they are met on the way. *)
    let remove (table : 'a t) (key : key) : unit =
      let hash = Key.seeded_hash table.seed key and is_done = ref false in
      let goes other ephemeron =
        if !is_done || other <> hash then false
        else (
          is_done := matches table ephemeron key;
          !is_done || not (is_alive ephemeron))
      in
      Chains.unlink table.chains (Chains.index table.chains.heads hash) ~goes

    let mem (table : 'a t) (key : key) : bool =
      first table (Key.seeded_hash table.seed key) key != End

    (* A key that is only equal to the given one may die just after it is found. *)
    let[@inline] find_opt (table : 'a t) (key : key) : 'a option =
      let hash = Key.seeded_hash table.seed key in
      let rec from chain =
        match search table hash key chain with
        | End -> Raw.empty
        | Link { ephemeron; next; _ } ->
          let held = Raw.data ephemeron in
          if Raw.is_empty held then from next else held
      in
      Raw.to_option table.witness (from (Chains.head table.chains hash))

    let find (table : 'a t) (key : key) : 'a =
      match find_opt table key with Some data -> data | None -> raise Not_found

    let find_all (table : 'a t) (key : key) : 'a list =
      let hash = Key.seeded_hash table.seed key in
      let collect found other ephemeron =
        let is_match = other = hash && matches table ephemeron key in
        match Raw.to_option table.witness (Raw.data ephemeron) with
        | Some data when is_match -> data :: found
        | _ -> found
      in
      List.rev (Chains.fold collect [] (Chains.head table.chains hash))

    let add_seq (table : 'a t) (bindings : (key * 'a) Seq.t) : unit =
      Seq.iter (fun (key, data) -> add table key data) bindings

    let replace_seq (table : 'a t) (bindings : (key * 'a) Seq.t) : unit =
      Seq.iter (fun (key, data) -> replace table key data) bindings

    let of_seq (bindings : (key * 'a) Seq.t) : 'a t =
      let table = create_seeded ~random:false 16 in
      replace_seq table bindings;
      table
  end
end
