let area side =
  let square = side * side in
  square

let () = print_int square
