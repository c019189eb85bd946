let total = List.length [ 1; 2 ] +. 0.5
