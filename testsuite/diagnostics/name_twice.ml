let add (x, x) = x + x
