let double x = 2 * x
let four = double 2 3
