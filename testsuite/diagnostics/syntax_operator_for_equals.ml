let n := 1
