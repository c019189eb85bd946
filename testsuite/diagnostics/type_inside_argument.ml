let lengths = List.map String.length [ 1; 2 ]
