let () =
  print_string "total: "
  print_int 3
