let blank text = text.[0] <- ' '
