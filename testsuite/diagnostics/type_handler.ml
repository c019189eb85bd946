let quotient = try 1 / 0 with "division" -> 0
