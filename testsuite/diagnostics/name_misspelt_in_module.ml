let () = print_int (List.lenght [])
