let f (x : <..>) = x
