type point = { x : int; y : int; z : int }

let origin = { x = 0 }
