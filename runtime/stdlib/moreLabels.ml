(* Hashtbl, Map and Set with labelled arguments. *)

module Hashtbl = struct
  include Hashtbl

  let add (table : ('a, 'b) t) ~(key : 'a) ~(data : 'b) : unit = add table key data
  let replace (table : ('a, 'b) t) ~(key : 'a) ~(data : 'b) : unit = replace table key data

  let iter ~(f : key:'a -> data:'b -> unit) (table : ('a, 'b) t) : unit =
    iter (fun key data -> f ~key ~data) table

  let filter_map_inplace ~(f : key:'a -> data:'b -> 'b option) (table : ('a, 'b) t) : unit =
    filter_map_inplace (fun key data -> f ~key ~data) table

  let fold ~(f : key:'a -> data:'b -> 'acc -> 'acc) (table : ('a, 'b) t) ~(init : 'acc) : 'acc =
    fold (fun key data acc -> f ~key ~data acc) table init

  module Mlc_labelled (Table : Mlc_table.S with type statistics := statistics) = struct
    open Table

    let add (table : 'a t) ~(key : key) ~(data : 'a) : unit = add table key data
    let replace (table : 'a t) ~(key : key) ~(data : 'a) : unit = replace table key data

    let iter ~(f : key:key -> data:'a -> unit) (table : 'a t) : unit =
      iter (fun key data -> f ~key ~data) table

    let filter_map_inplace ~(f : key:key -> data:'a -> 'a option) (table : 'a t) : unit =
      filter_map_inplace (fun key data -> f ~key ~data) table

    let fold ~(f : key:key -> data:'a -> 'acc -> 'acc) (table : 'a t) ~(init : 'acc) : 'acc =
      fold (fun key data acc -> f ~key ~data acc) table init
  end

  module type Mlc_labels = sig
    type key
    type 'a t

    val add : 'a t -> key:key -> data:'a -> unit
    val replace : 'a t -> key:key -> data:'a -> unit
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
  end

  module type S = sig
    include S
    include Mlc_labels with type key := key and type 'a t := 'a t
  end

  module Make (H : HashedType) = struct
    include Make (H)
    include Mlc_labelled (Make (H))
  end

  module type SeededS = sig
    include SeededS
    include Mlc_labels with type key := key and type 'a t := 'a t
  end

  module MakeSeeded (H : SeededHashedType) = struct
    include MakeSeeded (H)
    include Mlc_labelled (MakeSeeded (H))
  end
end

module Map = struct
  module type OrderedType = Map.OrderedType

  module type S = sig
    include Map.S

    val add : key:key -> data:'a -> 'a t -> 'a t
    val add_to_list : key:key -> data:'a -> 'a list t -> 'a list t
    val update : key:key -> f:('a option -> 'a option) -> 'a t -> 'a t
    val merge : f:(key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    val union : f:(key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    val find_first : f:(key -> bool) -> 'a t -> (key * 'a)
    val find_first_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val find_last : f:(key -> bool) -> 'a t -> (key * 'a)
    val find_last_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    val map : f:('a -> 'b) -> 'a t -> 'b t
    val mapi : f:(key -> 'a -> 'b) -> 'a t -> 'b t
    val filter : f:(key -> 'a -> bool) -> 'a t -> 'a t
    val filter_map : f:(key -> 'a -> 'b option) -> 'a t -> 'b t
    val partition : f:(key -> 'a -> bool) -> 'a t -> ('a t * 'a t)
    val equal : cmp:('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    val compare : cmp:('a -> 'a -> int) -> 'a t -> 'a t -> int
    val for_all : f:(key -> 'a -> bool) -> 'a t -> bool
    val exists : f:(key -> 'a -> bool) -> 'a t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Map.Make (Ord)

    let add ~(key : key) ~(data : 'a) (map : 'a t) : 'a t = add key data map

    let add_to_list ~(key : key) ~(data : 'a) (map : 'a list t) : 'a list t =
      add_to_list key data map

    let update ~(key : key) ~(f : 'a option -> 'a option) (map : 'a t) : 'a t = update key f map

    let merge ~(f : key -> 'a option -> 'b option -> 'c option) (first : 'a t) (second : 'b t)
        : 'c t =
      merge f first second

    let union ~(f : key -> 'a -> 'a -> 'a option) (first : 'a t) (second : 'a t) : 'a t =
      union f first second

    let find_first ~(f : key -> bool) (map : 'a t) : key * 'a = find_first f map
    let find_first_opt ~(f : key -> bool) (map : 'a t) : (key * 'a) option = find_first_opt f map
    let find_last ~(f : key -> bool) (map : 'a t) : key * 'a = find_last f map
    let find_last_opt ~(f : key -> bool) (map : 'a t) : (key * 'a) option = find_last_opt f map

    let iter ~(f : key:key -> data:'a -> unit) (map : 'a t) : unit =
      iter (fun key data -> f ~key ~data) map

    let fold ~(f : key:key -> data:'a -> 'acc -> 'acc) (map : 'a t) ~(init : 'acc) : 'acc =
      fold (fun key data acc -> f ~key ~data acc) map init

    let map ~(f : 'a -> 'b) (source : 'a t) : 'b t = map f source
    let mapi ~(f : key -> 'a -> 'b) (map : 'a t) : 'b t = mapi f map
    let filter ~(f : key -> 'a -> bool) (map : 'a t) : 'a t = filter f map
    let filter_map ~(f : key -> 'a -> 'b option) (map : 'a t) : 'b t = filter_map f map
    let partition ~(f : key -> 'a -> bool) (map : 'a t) : 'a t * 'a t = partition f map

    let equal ~(cmp : 'a -> 'a -> bool) (first : 'a t) (second : 'a t) : bool =
      equal cmp first second

    let compare ~(cmp : 'a -> 'a -> int) (first : 'a t) (second : 'a t) : int =
      compare cmp first second

    let for_all ~(f : key -> 'a -> bool) (map : 'a t) : bool = for_all f map
    let exists ~(f : key -> 'a -> bool) (map : 'a t) : bool = exists f map
  end
end

module Set = struct
  module type OrderedType = Set.OrderedType

  module type S = sig
    include Set.S

    val find_first : f:(elt -> bool) -> t -> elt
    val find_first_opt : f:(elt -> bool) -> t -> elt option
    val find_last : f:(elt -> bool) -> t -> elt
    val find_last_opt : f:(elt -> bool) -> t -> elt option
    val iter : f:(elt -> unit) -> t -> unit
    val fold : f:(elt -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    val map : f:(elt -> elt) -> t -> t
    val filter : f:(elt -> bool) -> t -> t
    val filter_map : f:(elt -> elt option) -> t -> t
    val partition : f:(elt -> bool) -> t -> (t * t)
    val for_all : f:(elt -> bool) -> t -> bool
    val exists : f:(elt -> bool) -> t -> bool
  end

  module Make (Ord : OrderedType) = struct
    include Set.Make (Ord)

    let find_first ~(f : elt -> bool) (set : t) : elt = find_first f set
    let find_first_opt ~(f : elt -> bool) (set : t) : elt option = find_first_opt f set
    let find_last ~(f : elt -> bool) (set : t) : elt = find_last f set
    let find_last_opt ~(f : elt -> bool) (set : t) : elt option = find_last_opt f set
    let iter ~(f : elt -> unit) (set : t) : unit = iter f set
    let fold ~(f : elt -> 'acc -> 'acc) (set : t) ~(init : 'acc) : 'acc = fold f set init
    let map ~(f : elt -> elt) (set : t) : t = map f set
    let filter ~(f : elt -> bool) (set : t) : t = filter f set
    let filter_map ~(f : elt -> elt option) (set : t) : t = filter_map f set
    let partition ~(f : elt -> bool) (set : t) : t * t = partition f set
    let for_all ~(f : elt -> bool) (set : t) : bool = for_all f set
    let exists ~(f : elt -> bool) (set : t) : bool = exists f set
  end
end
