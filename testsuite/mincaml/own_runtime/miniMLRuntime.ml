let print_byte code = Pervasives.print_char (char_of_int (code + 1))
