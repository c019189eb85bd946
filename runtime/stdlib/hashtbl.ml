(* Hash tables. Mlc_table holds the data structure. *)

type ('a, 'b) t = ('a, 'b) Mlc_table.t

type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;
}

let seeded_hash_param (meaningful : int) (total : int) (seed : int) (value : 'a) : int =
  Mlc_hash.limited meaningful total seed value

let hash_param (meaningful : int) (total : int) (value : 'a) : int =
  Mlc_hash.limited meaningful total 0 value

let seeded_hash (seed : int) (value : 'a) : int = Mlc_hash.seeded seed value
let hash (value : 'a) : int = Mlc_hash.seeded 0 value

open struct
  let randomized : bool ref = ref (String.contains (Mlc_parameters.text ()) 'R')

  let choose_seed (random : bool option) ~(otherwise : int) : int =
    if Option.value random ~default:!randomized then Mlc_hash.random_seed () else otherwise

  let filled (table : ('a, 'b) t) (replace_seq : ('a, 'b) t -> 'seq -> unit) (bindings : 'seq) :
      ('a, 'b) t =
    replace_seq table bindings;
    table

  (* The operations that never look at a key. *)
  module Common = struct
    let create ?(random : bool option) (expected : int) : ('a, 'b) t =
      Mlc_table.create ~seed:(choose_seed random ~otherwise:0) expected

    let clear (table : ('a, 'b) t) : unit = Mlc_table.clear table
    let reset (table : ('a, 'b) t) : unit = Mlc_table.reset table
    let copy (table : ('a, 'b) t) : ('a, 'b) t = Mlc_table.copy table
    let length (table : ('a, 'b) t) : int = Mlc_table.length table

    let iter (f : 'a -> 'b -> unit) (table : ('a, 'b) t) : unit =
      Mlc_table.fold (fun key value () -> f key value) table ()

    let fold (f : 'a -> 'b -> 'acc -> 'acc) (table : ('a, 'b) t) (init : 'acc) : 'acc =
      Mlc_table.fold f table init

    let filter_map_inplace (f : 'a -> 'b -> 'b option) (table : ('a, 'b) t) : unit =
      Mlc_table.filter_map_inplace f table

    let to_seq (table : ('a, 'b) t) : ('a * 'b) Seq.t = Mlc_table.to_seq table
    let to_seq_keys (table : ('a, 'b) t) : 'a Seq.t = Seq.map fst (to_seq table)
    let to_seq_values (table : ('a, 'b) t) : 'b Seq.t = Seq.map snd (to_seq table)

    let stats (table : ('a, 'b) t) : statistics =
      let lengths = Mlc_table.chain_lengths table in
      let bucket_histogram = Mlc_hash.histogram lengths in
      let max_bucket_length = Array.length bucket_histogram - 1 in
      let num_buckets = Array.length lengths in
      { num_bindings = length table; num_buckets; max_bucket_length; bucket_histogram }
  end

  module Structural = struct
    type 'k key = 'k

    let equal (a : 'k) (b : 'k) : bool = compare a b = 0
    let seeded_hash (seed : int) (key : 'k) : int = Mlc_hash.seeded seed key
  end
end

let randomize () : unit = randomized := true
let is_randomized () : bool = !randomized

include Common
include Mlc_table.Keyed (Structural)

let of_seq (bindings : ('a * 'b) Seq.t) : ('a, 'b) t = filled (create 16) replace_seq bindings

let rebuild ?(random : bool option) (table : ('a, 'b) t) : ('a, 'b) t =
  let seed, first_bucket_count, bucket_count = Mlc_table.settings table in
  let seed = choose_seed random ~otherwise:seed in
  let rebuilt = Mlc_table.with_buckets ~seed ~first_bucket_count bucket_count in
  let oldest_first = fold (fun key value later -> (key, value) :: later) table [] in
  List.iter (fun (key, value) -> add rebuilt key value) oldest_first;
  rebuilt

(* ---- Tables with their own equality and hash ---- *)

module type HashedType = sig
  type t

  val equal : t -> t -> bool
  val hash : t -> int
end

module type SeededHashedType = sig
  type t

  val equal : t -> t -> bool
  val seeded_hash : int -> t -> int
end

module type S = sig
  type key
  type !'a t

  val create : int -> 'a t

  include Mlc_table.S with type key := key and type 'a t := 'a t and type statistics := statistics
end

module type SeededS = sig
  type key
  type !'a t

  val create : ?random:bool -> int -> 'a t

  include Mlc_table.S with type key := key and type 'a t := 'a t and type statistics := statistics
end

module MakeSeeded (H : SeededHashedType) : SeededS with type key = H.t = struct
  type key = H.t
  type 'a t = (key, 'a) Mlc_table.t

  include Common

  include Mlc_table.Keyed (struct
    type 'k key = H.t

    let equal (a : H.t) (b : H.t) : bool = H.equal a b
    let seeded_hash (seed : int) (key : H.t) : int = H.seeded_hash seed key
  end)

  let of_seq (bindings : (key * 'a) Seq.t) : 'a t = filled (create 16) replace_seq bindings
end

module Make (H : HashedType) : S with type key = H.t = struct
  include MakeSeeded (struct
    type t = H.t

    let equal (a : t) (b : t) : bool = H.equal a b
    let seeded_hash (_ : int) (key : t) : int = H.hash key
  end)

  let create (expected : int) : 'a t = create ~random:false expected
end
