let () = print_string 'a'
