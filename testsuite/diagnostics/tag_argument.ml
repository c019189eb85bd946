let size = function `Empty -> 0 | `Full n -> n
let () = print_int (size `Full)
