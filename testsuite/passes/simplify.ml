let add a b = a + b
let[@inline never] compute x = let f = add 1 in let unused = x * x in ignore unused; f x + (2 * 3)
let () = print_int (compute (Sys.opaque_identity 4))
