let size = 3
let area = size (size + 1)
