(* Values that may be absent. *)

type 'a t = 'a option = None | Some of 'a

let none : 'a option = None
let some (x : 'a) : 'a option = Some x

let value (option : 'a option) ~(default : 'a) : 'a =
  match option with Some x -> x | None -> default

let get (option : 'a option) : 'a =
  match option with Some x -> x | None -> invalid_arg "option is None"

let bind (option : 'a option) (f : 'a -> 'b option) : 'b option =
  match option with Some x -> f x | None -> None

let join (option : 'a option option) : 'a option = value option ~default:None

let map (f : 'a -> 'b) (option : 'a option) : 'b option =
  match option with Some x -> Some (f x) | None -> None

let fold ~(none : 'b) ~(some : 'a -> 'b) (option : 'a option) : 'b =
  match option with Some x -> some x | None -> none

let iter (f : 'a -> unit) (option : 'a option) : unit = fold ~none:() ~some:f option
let is_some (option : 'a option) : bool = match option with Some _ -> true | None -> false
let is_none (option : 'a option) : bool = not (is_some option)

let equal (same : 'a -> 'a -> bool) (a : 'a option) (b : 'a option) : bool =
  match (a, b) with Some x, Some y -> same x y | _ -> is_some a = is_some b

let compare (order : 'a -> 'a -> int) (a : 'a option) (b : 'a option) : int =
  match (a, b) with Some x, Some y -> order x y | _ -> compare (is_some a) (is_some b)

let to_result ~(none : 'e) (option : 'a option) : ('a, 'e) result =
  match option with Some x -> Ok x | None -> Error none

let to_list (option : 'a option) : 'a list = match option with Some x -> [ x ] | None -> []
let to_seq (option : 'a option) : 'a Seq.t = fold ~none:Seq.empty ~some:Seq.return option
