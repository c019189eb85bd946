let () = for x in [1; 2] do print_int x done
