let () =
  print_string "go"
  for i = 1 to 3 do print_int i done
