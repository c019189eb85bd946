let distance = abs -3
