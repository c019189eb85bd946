let double = fun x = 2 * x
