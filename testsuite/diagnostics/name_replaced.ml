let shout text = String.uppercase text
