type size = Int64.(t * t)
