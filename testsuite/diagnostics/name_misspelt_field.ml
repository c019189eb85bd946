type point = { across : int; down : int }

let left point = point.acros
