type _ term = Int : int -> int term | Bool : bool -> bool term
let eval = function Int n -> n | Bool b -> b
