let () =
  Printf.printf "%d and %d\n" 1;
  print_newline ()
