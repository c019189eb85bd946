let report ok =
  if ok then
    print_string "fine";
    print_newline ()
  else
    exit 1
