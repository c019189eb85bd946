type t = (module sig val x : int end)
