let f ~step:(n = 1) () = n
