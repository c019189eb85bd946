let length = 3
let () = print_int lenght
