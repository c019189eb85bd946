let () = print_int succ 1
