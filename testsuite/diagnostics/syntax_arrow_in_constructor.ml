type t = Call of int -> int
