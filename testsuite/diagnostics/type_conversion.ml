let label (n : int) = "number " ^ n
