let rec first, second = (1, 2)
