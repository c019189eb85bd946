let () = print_int (Even.test 4)
