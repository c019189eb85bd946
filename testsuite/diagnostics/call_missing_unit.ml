let () = print_int read_int
