(* Array with labelled arguments. *)

include Array

let init (count : int) ~(f : int -> 'a) : 'a array = init count f
let make_matrix ~(dimx : int) ~(dimy : int) (x : 'a) : 'a array array = make_matrix dimx dimy x

let init_matrix ~(dimx : int) ~(dimy : int) ~(f : int -> int -> 'a) : 'a array array =
  init_matrix dimx dimy f

let sub (array : 'a array) ~(pos : int) ~(len : int) : 'a array = sub array pos len
let fill (array : 'a array) ~(pos : int) ~(len : int) (x : 'a) : unit = fill array pos len x

let blit ~(src : 'a array) ~(src_pos : int) ~(dst : 'a array) ~(dst_pos : int) ~(len : int) : unit =
  blit src src_pos dst dst_pos len

let iter ~(f : 'a -> unit) (array : 'a array) : unit = iter f array
let iteri ~(f : int -> 'a -> unit) (array : 'a array) : unit = iteri f array
let map ~(f : 'a -> 'b) (array : 'a array) : 'b array = map f array
let map_inplace ~(f : 'a -> 'a) (array : 'a array) : unit = map_inplace f array
let mapi ~(f : int -> 'a -> 'b) (array : 'a array) : 'b array = mapi f array
let mapi_inplace ~(f : int -> 'a -> 'a) (array : 'a array) : unit = mapi_inplace f array

let fold_left ~(f : 'acc -> 'a -> 'acc) ~(init : 'acc) (array : 'a array) : 'acc =
  fold_left f init array

let fold_left_map ~(f : 'acc -> 'a -> ('acc * 'b)) ~(init : 'acc) (array : 'a array)
    : 'acc * 'b array =
  fold_left_map f init array

let fold_right ~(f : 'a -> 'acc -> 'acc) (array : 'a array) ~(init : 'acc) : 'acc =
  fold_right f array init

let iter2 ~(f : 'a -> 'b -> unit) (first : 'a array) (second : 'b array) : unit =
  iter2 f first second

let map2 ~(f : 'a -> 'b -> 'c) (first : 'a array) (second : 'b array) : 'c array =
  map2 f first second

let for_all ~(f : 'a -> bool) (array : 'a array) : bool = for_all f array
let exists ~(f : 'a -> bool) (array : 'a array) : bool = exists f array

let for_all2 ~(f : 'a -> 'b -> bool) (first : 'a array) (second : 'b array) : bool =
  for_all2 f first second

let exists2 ~(f : 'a -> 'b -> bool) (first : 'a array) (second : 'b array) : bool =
  exists2 f first second

let mem (x : 'a) ~(set : 'a array) : bool = mem x set
let memq (x : 'a) ~(set : 'a array) : bool = memq x set
let find_opt ~(f : 'a -> bool) (array : 'a array) : 'a option = find_opt f array
let find_index ~(f : 'a -> bool) (array : 'a array) : int option = find_index f array
let find_map ~(f : 'a -> 'b option) (array : 'a array) : 'b option = find_map f array
let find_mapi ~(f : int -> 'a -> 'b option) (array : 'a array) : 'b option = find_mapi f array
let sort ~(cmp : 'a -> 'a -> int) (array : 'a array) : unit = sort cmp array
let stable_sort ~(cmp : 'a -> 'a -> int) (array : 'a array) : unit = stable_sort cmp array
let fast_sort ~(cmp : 'a -> 'a -> int) (array : 'a array) : unit = fast_sort cmp array

(* Not an alias, so that a signature can say `with module Floatarray = Array.Floatarray`. *)
module Floatarray = struct
  include Floatarray
end
