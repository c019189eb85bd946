let () = print_int (Counter.next 1)
