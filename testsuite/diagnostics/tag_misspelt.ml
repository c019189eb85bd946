let name = function `Red -> "red" | `Green -> "green"
let () = print_string (name `Gren)
