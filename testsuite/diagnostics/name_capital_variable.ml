let N = 10
