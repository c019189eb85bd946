module Words = List (String)
