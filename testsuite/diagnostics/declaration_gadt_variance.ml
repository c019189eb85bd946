type +_ expr = Int : int -> int expr
