let Add x y = x + y
