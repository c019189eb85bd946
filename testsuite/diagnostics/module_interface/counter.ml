let next n = string_of_int (n + 1)
