type t = A | B
let f = function #t -> 1
