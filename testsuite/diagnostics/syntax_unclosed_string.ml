let a = 1
let s = "open
let b = 2
