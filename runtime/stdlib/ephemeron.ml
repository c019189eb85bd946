(* Ephemerons, whose data lives only while their keys do. Mlc_ephemeron does the work. *)

module type S = sig
  type key
  type !'a t

  val create : int -> 'a t

  include Mlc_ephemeron.Table with type key := key and type 'a t := 'a t
end

module type SeededS = sig
  type key
  type !'a t

  val create : ?random:bool -> int -> 'a t

  include Mlc_ephemeron.Table with type key := key and type 'a t := 'a t
end

open struct
  (* The factor by which the hashes of a key's parts are combined. *)
  let spread : int = 65599

  module Unseeded (H : Hashtbl.HashedType) = struct
    type t = H.t

    let equal (a : t) (b : t) : bool = H.equal a b
    let seeded_hash (_ : int) (key : t) : int = H.hash key
  end

  module Of_one = Mlc_ephemeron.Make (Mlc_ephemeron.One)
  module Of_two = Mlc_ephemeron.Make (Mlc_ephemeron.Two)
  module Of_many = Mlc_ephemeron.Make (Mlc_ephemeron.Many)
end

module K1 = struct
  type ('k, 'd) t = ('k, unit, 'd) Of_one.t

  let make (key : 'k) (data : 'd) : ('k, 'd) t = Of_one.make key data
  let query (ephemeron : ('k, 'd) t) (key : 'k) : 'd option = Of_one.query ephemeron key

  module MakeSeeded (H : Hashtbl.SeededHashedType) : SeededS with type key = H.t = struct
    include Of_one.Table (struct
      type first = H.t
      type second = unit

      let equal_first (a : first) (b : first) : bool = H.equal a b
      let equal_second () () : bool = true
      let seeded_hash (seed : int) (key : first) : int = H.seeded_hash seed key
    end)

    let create ?(random : bool option) (expected : int) : 'a t = create_seeded ?random expected
  end

  module Make (H : Hashtbl.HashedType) : S with type key = H.t = struct
    include MakeSeeded (Unseeded (H))

    let create (expected : int) : 'a t = create ~random:false expected
  end

  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    val add : ('k, 'd) t -> 'k -> 'd -> unit
    val remove : ('k, 'd) t -> 'k -> unit
    val find : ('k, 'd) t -> 'k -> 'd option
    val length : ('k, 'd) t -> int
    val clear : ('k, 'd) t -> unit
  end = struct
    type ('k, 'd) t = ('k, unit, 'd) Of_one.bucket

    include Of_one.Bucket
  end
end

module K2 = struct
  type ('k, 'l, 'd) t = ('k, 'l, 'd) Of_two.t

  let make (first : 'k) (second : 'l) (data : 'd) : ('k, 'l, 'd) t = Of_two.make (first, second) data

  let query (ephemeron : ('k, 'l, 'd) t) (first : 'k) (second : 'l) : 'd option =
    Of_two.query ephemeron (first, second)

  module MakeSeeded (H1 : Hashtbl.SeededHashedType) (H2 : Hashtbl.SeededHashedType) :
    SeededS with type key = H1.t * H2.t = struct
    include Of_two.Table (struct
      type first = H1.t
      type second = H2.t

      let equal_first (a : first) (b : first) : bool = H1.equal a b
      let equal_second (a : second) (b : second) : bool = H2.equal a b

      let seeded_hash (seed : int) ((first, second) : first * second) : int =
        H1.seeded_hash seed first + (spread * H2.seeded_hash seed second)
    end)

    let create ?(random : bool option) (expected : int) : 'a t = create_seeded ?random expected
  end

  module Make (H1 : Hashtbl.HashedType) (H2 : Hashtbl.HashedType) : S with type key = H1.t * H2.t =
  struct
    include MakeSeeded (Unseeded (H1)) (Unseeded (H2))

    let create (expected : int) : 'a t = create ~random:false expected
  end

  module Bucket = struct
    type ('k, 'l, 'd) t = ('k, 'l, 'd) Of_two.bucket

    include Of_two.Bucket

    let add (bucket : ('k, 'l, 'd) t) (first : 'k) (second : 'l) (data : 'd) : unit =
      add bucket (first, second) data

    let remove (bucket : ('k, 'l, 'd) t) (first : 'k) (second : 'l) : unit =
      remove bucket (first, second)

    let find (bucket : ('k, 'l, 'd) t) (first : 'k) (second : 'l) : 'd option =
      find bucket (first, second)
  end
end

module Kn = struct
  type ('k, 'd) t = ('k, unit, 'd) Of_many.t

  let make (key : 'k array) (data : 'd) : ('k, 'd) t = Of_many.make key data
  let query (ephemeron : ('k, 'd) t) (key : 'k array) : 'd option = Of_many.query ephemeron key

  module MakeSeeded (H : Hashtbl.SeededHashedType) : SeededS with type key = H.t array = struct
    include Of_many.Table (struct
      type first = H.t
      type second = unit

      let equal_first (a : first) (b : first) : bool = H.equal a b
      let equal_second () () : bool = true

      let seeded_hash (seed : int) (parts : first array) : int =
        Array.fold_left (fun sum part -> sum + (spread * H.seeded_hash seed part)) 0 parts
    end)

    let create ?(random : bool option) (expected : int) : 'a t = create_seeded ?random expected
  end

  module Make (H : Hashtbl.HashedType) : S with type key = H.t array = struct
    include MakeSeeded (Unseeded (H))

    let create (expected : int) : 'a t = create ~random:false expected
  end

  module Bucket : sig
    type ('k, 'd) t

    val make : unit -> ('k, 'd) t
    val add : ('k, 'd) t -> 'k array -> 'd -> unit
    val remove : ('k, 'd) t -> 'k array -> unit
    val find : ('k, 'd) t -> 'k array -> 'd option
    val length : ('k, 'd) t -> int
    val clear : ('k, 'd) t -> unit
  end = struct
    type ('k, 'd) t = ('k, unit, 'd) Of_many.bucket

    include Of_many.Bucket
  end
end
