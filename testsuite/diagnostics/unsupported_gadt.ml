type _ term = Int : int -> int term
