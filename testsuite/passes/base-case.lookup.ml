type term = Var of char | Sum of term * term
let rec eval env = function Var x -> List.assq x env | Sum (a, b) -> eval env a + eval env b
let () = print_int (eval (Sys.opaque_identity [ ('x', 1) ]) (Sys.opaque_identity (Sum (Var 'x', Var 'x'))))
