type any = A : 'a -> any | B : 'a -> any
let f = function A x | B x -> ignore x
