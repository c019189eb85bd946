let area shape = shape#width * shape#height
let _ = area (object method width = 1 method heigth = 2 end)
