let a = [| 0 |]
let () = print_int (a[0])
