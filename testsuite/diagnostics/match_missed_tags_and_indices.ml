type _ kind = Int : int kind | Flag : bool kind

(* `Flag` is no `int kind`. *)
let size : int kind -> int = function Int -> 8
let show : type a. a kind * a -> int = function Int, n -> n | Flag, true -> 1
let code : [ `Stop | `Go of int ] -> int = function `Stop -> 0
