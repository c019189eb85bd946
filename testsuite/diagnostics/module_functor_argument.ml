module Points = Set.Make (struct
  type t = int * int
end)
