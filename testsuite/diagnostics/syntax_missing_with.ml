let get o =
  match o
  | Some x -> x
