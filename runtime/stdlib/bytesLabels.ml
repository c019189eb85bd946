(* Bytes with labelled arguments. *)

include Bytes

let init (count : int) ~(f : int -> char) : bytes = init count f
let sub (text : bytes) ~(pos : int) ~(len : int) : bytes = sub text pos len
let sub_string (text : bytes) ~(pos : int) ~(len : int) : string = sub_string text pos len
let extend (text : bytes) ~(left : int) ~(right : int) : bytes = extend text left right
let fill (text : bytes) ~(pos : int) ~(len : int) (c : char) : unit = fill text pos len c

let blit ~(src : bytes) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int) : unit =
  blit src src_pos dst dst_pos len

let blit_string ~(src : string) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int)
    : unit =
  blit_string src src_pos dst dst_pos len

let concat ~(sep : bytes) (list : bytes list) : bytes = concat sep list
let iter ~(f : char -> unit) (text : bytes) : unit = iter f text
let iteri ~(f : int -> char -> unit) (text : bytes) : unit = iteri f text
let map ~(f : char -> char) (text : bytes) : bytes = map f text
let mapi ~(f : int -> char -> char) (text : bytes) : bytes = mapi f text

let fold_left ~(f : 'acc -> char -> 'acc) ~(init : 'acc) (text : bytes) : 'acc =
  fold_left f init text

let fold_right ~(f : char -> 'acc -> 'acc) (text : bytes) ~(init : 'acc) : 'acc =
  fold_right f text init

let for_all ~(f : char -> bool) (text : bytes) : bool = for_all f text
let exists ~(f : char -> bool) (text : bytes) : bool = exists f text
let split_on_char ~(sep : char) (text : bytes) : bytes list = split_on_char sep text

let unsafe_blit ~(src : bytes) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int)
    : unit =
  unsafe_blit src src_pos dst dst_pos len

let unsafe_blit_string ~(src : string) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int)
    : unit =
  unsafe_blit_string src src_pos dst dst_pos len

let unsafe_fill (text : bytes) ~(pos : int) ~(len : int) (c : char) : unit =
  unsafe_fill text pos len c
