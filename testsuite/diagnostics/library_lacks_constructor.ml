let size path = try 1 with Unix.Unix_error _ -> 0
