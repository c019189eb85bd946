let show value =
  print_string value;
  print_int value
