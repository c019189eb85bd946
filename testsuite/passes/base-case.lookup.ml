type term = Var of int | Sum of term * term
let rec eval env = function Var x -> List.assq x env | Sum (a, b) -> eval env a + eval env b
let () = print_int (eval (Sys.opaque_identity [ (0, 1) ]) (Sys.opaque_identity (Sum (Var 0, Var 0))))
