let () = for i = 1 to 3 print_int i done
