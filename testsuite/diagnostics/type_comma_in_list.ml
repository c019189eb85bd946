let sum = List.fold_left ( + ) 0 [ 1, 2, 3 ]
