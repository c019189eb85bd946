let n = 1 +
