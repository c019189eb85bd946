type shape = Rectangle of int * int

let square side = Rectangle side
