type point = { x : float; y : float }

let origin = { x = 0.0; y = "zero" }
