(* A value or an error. *)

type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e

let ok (x : 'a) : ('a, 'e) result = Ok x
let error (e : 'e) : ('a, 'e) result = Error e

let fold ~(ok : 'a -> 'c) ~(error : 'e -> 'c) (result : ('a, 'e) result) : 'c =
  match result with Ok x -> ok x | Error e -> error e

let value (result : ('a, 'e) result) ~(default : 'a) : 'a =
  match result with Ok x -> x | Error _ -> default

let get_ok (result : ('a, 'e) result) : 'a =
  match result with Ok x -> x | Error _ -> invalid_arg "result is Error _"

let get_error (result : ('a, 'e) result) : 'e =
  match result with Ok _ -> invalid_arg "result is Ok _" | Error e -> e

let bind (result : ('a, 'e) result) (f : 'a -> ('b, 'e) result) : ('b, 'e) result =
  match result with Ok x -> f x | Error e -> Error e

let join (result : (('a, 'e) result, 'e) result) : ('a, 'e) result = bind result Fun.id

let map (f : 'a -> 'b) (result : ('a, 'e) result) : ('b, 'e) result =
  match result with Ok x -> Ok (f x) | Error e -> Error e

let map_error (f : 'e -> 'f) (result : ('a, 'e) result) : ('a, 'f) result =
  match result with Ok x -> Ok x | Error e -> Error (f e)

let iter (f : 'a -> unit) (result : ('a, 'e) result) : unit = fold ~ok:f ~error:ignore result
let iter_error (f : 'e -> unit) (result : ('a, 'e) result) : unit = fold ~ok:ignore ~error:f result
let is_ok (result : ('a, 'e) result) : bool = match result with Ok _ -> true | Error _ -> false
let is_error (result : ('a, 'e) result) : bool = not (is_ok result)

let equal ~(ok : 'a -> 'a -> bool) ~(error : 'e -> 'e -> bool) (a : ('a, 'e) result)
    (b : ('a, 'e) result) : bool =
  match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> false

let compare ~(ok : 'a -> 'a -> int) ~(error : 'e -> 'e -> int) (a : ('a, 'e) result)
    (b : ('a, 'e) result) : int =
  match (a, b) with
  | Ok x, Ok y -> ok x y
  | Error x, Error y -> error x y
  | _ -> compare (is_error a) (is_error b)

let to_option (result : ('a, 'e) result) : 'a option =
  match result with Ok x -> Some x | Error _ -> None

let to_list (result : ('a, 'e) result) : 'a list = Option.to_list (to_option result)
let to_seq (result : ('a, 'e) result) : 'a Seq.t = Option.to_seq (to_option result)
