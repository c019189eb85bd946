let counter = object method increment = 1 end
let n = counter#incremnet
