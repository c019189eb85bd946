(* List with labelled arguments. *)

include List

let compare_length_with (list : 'a list) ~(len : int) : int = compare_length_with list len
let init ~(len : int) ~(f : int -> 'a) : 'a list = init len f

let equal ~(eq : 'a -> 'a -> bool) (first : 'a list) (second : 'a list) : bool =
  equal eq first second

let compare ~(cmp : 'a -> 'a -> int) (first : 'a list) (second : 'a list) : int =
  compare cmp first second

let iter ~(f : 'a -> unit) (list : 'a list) : unit = iter f list
let iteri ~(f : int -> 'a -> unit) (list : 'a list) : unit = iteri f list
let map ~(f : 'a -> 'b) (list : 'a list) : 'b list = map f list
let mapi ~(f : int -> 'a -> 'b) (list : 'a list) : 'b list = mapi f list
let rev_map ~(f : 'a -> 'b) (list : 'a list) : 'b list = rev_map f list
let filter_map ~(f : 'a -> 'b option) (list : 'a list) : 'b list = filter_map f list
let concat_map ~(f : 'a -> 'b list) (list : 'a list) : 'b list = concat_map f list

let fold_left_map ~(f : 'acc -> 'a -> ('acc * 'b)) ~(init : 'acc) (list : 'a list)
    : 'acc * 'b list =
  fold_left_map f init list

let fold_left ~(f : 'acc -> 'a -> 'acc) ~(init : 'acc) (list : 'a list) : 'acc =
  fold_left f init list

let fold_right ~(f : 'a -> 'acc -> 'acc) (list : 'a list) ~(init : 'acc) : 'acc =
  fold_right f list init

let iter2 ~(f : 'a -> 'b -> unit) (first : 'a list) (second : 'b list) : unit = iter2 f first second
let map2 ~(f : 'a -> 'b -> 'c) (first : 'a list) (second : 'b list) : 'c list = map2 f first second

let rev_map2 ~(f : 'a -> 'b -> 'c) (first : 'a list) (second : 'b list) : 'c list =
  rev_map2 f first second

let fold_left2 ~(f : 'acc -> 'a -> 'b -> 'acc) ~(init : 'acc) (first : 'a list) (second : 'b list)
    : 'acc =
  fold_left2 f init first second

let fold_right2 ~(f : 'a -> 'b -> 'acc -> 'acc) (first : 'a list) (second : 'b list) ~(init : 'acc)
    : 'acc =
  fold_right2 f first second init

let for_all ~(f : 'a -> bool) (list : 'a list) : bool = for_all f list
let exists ~(f : 'a -> bool) (list : 'a list) : bool = exists f list

let for_all2 ~(f : 'a -> 'b -> bool) (first : 'a list) (second : 'b list) : bool =
  for_all2 f first second

let exists2 ~(f : 'a -> 'b -> bool) (first : 'a list) (second : 'b list) : bool =
  exists2 f first second

let mem (x : 'a) ~(set : 'a list) : bool = mem x set
let memq (x : 'a) ~(set : 'a list) : bool = memq x set
let find ~(f : 'a -> bool) (list : 'a list) : 'a = find f list
let find_opt ~(f : 'a -> bool) (list : 'a list) : 'a option = find_opt f list
let find_index ~(f : 'a -> bool) (list : 'a list) : int option = find_index f list
let find_map ~(f : 'a -> 'b option) (list : 'a list) : 'b option = find_map f list
let find_mapi ~(f : int -> 'a -> 'b option) (list : 'a list) : 'b option = find_mapi f list
let filter ~(f : 'a -> bool) (list : 'a list) : 'a list = filter f list
let find_all ~(f : 'a -> bool) (list : 'a list) : 'a list = find_all f list
let filteri ~(f : int -> 'a -> bool) (list : 'a list) : 'a list = filteri f list
let take_while ~(f : 'a -> bool) (list : 'a list) : 'a list = take_while f list
let drop_while ~(f : 'a -> bool) (list : 'a list) : 'a list = drop_while f list
let partition ~(f : 'a -> bool) (list : 'a list) : 'a list * 'a list = partition f list

let partition_map ~(f : 'a -> ('b, 'c) Either.t) (list : 'a list) : 'b list * 'c list =
  partition_map f list

let mem_assoc (x : 'a) ~(map : ('a * 'b) list) : bool = mem_assoc x map
let mem_assq (x : 'a) ~(map : ('a * 'b) list) : bool = mem_assq x map
let sort ~(cmp : 'a -> 'a -> int) (list : 'a list) : 'a list = sort cmp list
let stable_sort ~(cmp : 'a -> 'a -> int) (list : 'a list) : 'a list = stable_sort cmp list
let fast_sort ~(cmp : 'a -> 'a -> int) (list : 'a list) : 'a list = fast_sort cmp list
let sort_uniq ~(cmp : 'a -> 'a -> int) (list : 'a list) : 'a list = sort_uniq cmp list

let merge ~(cmp : 'a -> 'a -> int) (first : 'a list) (second : 'a list) : 'a list =
  merge cmp first second
