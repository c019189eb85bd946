let scale ~factor x = factor * x
let () = print_int (scale 3)
