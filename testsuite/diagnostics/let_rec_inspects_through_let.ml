let rec xs =
  let ys = 1 :: xs in
  2 :: List.tl ys
