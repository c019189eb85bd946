let rec f = if true then fun x -> f x else fun x -> x + 1
