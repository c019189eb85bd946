let twice n =
  let sum = (n + (n) in
  sum
