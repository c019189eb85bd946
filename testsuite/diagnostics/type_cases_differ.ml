let first = function
  | [] -> 0
  | _ :: _ -> "some"
