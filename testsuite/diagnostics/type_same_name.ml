let outer (type item) (first : item) =
  let inner (type item) (second : item) = first = second in
  inner first
