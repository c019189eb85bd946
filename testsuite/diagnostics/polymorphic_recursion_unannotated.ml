type 'a nest = Nil | Cons of 'a * ('a * 'a) nest
let rec depth = function Nil -> 0 | Cons (_, rest) -> 1 + depth rest
