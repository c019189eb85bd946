let is_digit = function 0 .. 9 -> true | _ -> false
