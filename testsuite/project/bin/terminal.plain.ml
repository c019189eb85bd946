let width () = max_int
