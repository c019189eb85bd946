let report x =
  let doubled = 2 * x
  print_int doubled;
  print_newline ()

let other = 1
