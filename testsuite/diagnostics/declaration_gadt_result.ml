type _ expr = Int : int -> int expr | Pair : 'a expr * 'b expr -> ('a * 'b)
