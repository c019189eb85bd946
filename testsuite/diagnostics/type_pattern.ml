let is_empty (items : int array) = match items with [] -> true | _ -> false
