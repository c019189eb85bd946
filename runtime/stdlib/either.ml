(* A value of one of two types, with neither preferred. *)

type ('a, 'b) t = Left of 'a | Right of 'b

let left (x : 'a) : ('a, 'b) t = Left x
let right (y : 'b) : ('a, 'b) t = Right y
let is_left (either : ('a, 'b) t) : bool = match either with Left _ -> true | Right _ -> false
let is_right (either : ('a, 'b) t) : bool = not (is_left either)

let fold ~(left : 'a -> 'c) ~(right : 'b -> 'c) (either : ('a, 'b) t) : 'c =
  match either with Left x -> left x | Right y -> right y

let find_left (either : ('a, 'b) t) : 'a option =
  match either with Left x -> Some x | Right _ -> None

let find_right (either : ('a, 'b) t) : 'b option =
  match either with Left _ -> None | Right y -> Some y

let map ~(left : 'a -> 'c) ~(right : 'b -> 'd) (either : ('a, 'b) t) : ('c, 'd) t =
  match either with Left x -> Left (left x) | Right y -> Right (right y)

let map_left (f : 'a -> 'c) (either : ('a, 'b) t) : ('c, 'b) t = map ~left:f ~right:Fun.id either
let map_right (f : 'b -> 'c) (either : ('a, 'b) t) : ('a, 'c) t = map ~left:Fun.id ~right:f either

let iter ~(left : 'a -> unit) ~(right : 'b -> unit) (either : ('a, 'b) t) : unit =
  fold ~left ~right either

let for_all ~(left : 'a -> bool) ~(right : 'b -> bool) (either : ('a, 'b) t) : bool =
  fold ~left ~right either

let equal ~(left : 'a -> 'a -> bool) ~(right : 'b -> 'b -> bool) (a : ('a, 'b) t) (b : ('a, 'b) t) :
    bool =
  match (a, b) with Left x, Left y -> left x y | Right x, Right y -> right x y | _ -> false

let compare ~(left : 'a -> 'a -> int) ~(right : 'b -> 'b -> int) (a : ('a, 'b) t) (b : ('a, 'b) t) :
    int =
  match (a, b) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | Left _, Right _ -> -1
  | Right _, Left _ -> 1
