let starts_with_a text = text.[0] = "a"
