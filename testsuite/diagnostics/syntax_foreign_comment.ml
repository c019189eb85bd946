// the answer
let x = 42
