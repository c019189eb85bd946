let is_even n = n % 2 = 0
