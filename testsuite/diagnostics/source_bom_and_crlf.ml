let n = 1 )
let m = 2
