val next : int -> int
