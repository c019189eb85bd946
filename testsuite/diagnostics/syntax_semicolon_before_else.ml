let sign n =
  if n < 0 then print_string "-";
  else print_string "+"
