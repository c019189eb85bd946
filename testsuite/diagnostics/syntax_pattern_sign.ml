let f = function -. 1 -> true | _ -> false
