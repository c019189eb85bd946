type point = { X : int }
