(* String with labelled arguments. *)

include String

let init (count : int) ~(f : int -> char) : string = init count f

let blit ~(src : string) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int) : unit =
  blit src src_pos dst dst_pos len

let concat ~(sep : string) (list : string list) : string = concat sep list
let sub (text : string) ~(pos : int) ~(len : int) : string = sub text pos len
let split_on_char ~(sep : char) (text : string) : string list = split_on_char sep text
let map ~(f : char -> char) (text : string) : string = map f text
let mapi ~(f : int -> char -> char) (text : string) : string = mapi f text

let fold_left ~(f : 'acc -> char -> 'acc) ~(init : 'acc) (text : string) : 'acc =
  fold_left f init text

let fold_right ~(f : char -> 'acc -> 'acc) (text : string) ~(init : 'acc) : 'acc =
  fold_right f text init

let for_all ~(f : char -> bool) (text : string) : bool = for_all f text
let exists ~(f : char -> bool) (text : string) : bool = exists f text
let iter ~(f : char -> unit) (text : string) : unit = iter f text
let iteri ~(f : int -> char -> unit) (text : string) : unit = iteri f text

let unsafe_blit ~(src : string) ~(src_pos : int) ~(dst : bytes) ~(dst_pos : int) ~(len : int)
    : unit =
  unsafe_blit src src_pos dst dst_pos len
