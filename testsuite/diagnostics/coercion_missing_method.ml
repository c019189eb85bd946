let widen (point : < x : int >) = (point :> < x : int; y : int >)
