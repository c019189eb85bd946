type count = Count of int [@@unboxed]
type label = Label of string [@@unboxed]
type weight = { weight : float } [@@unboxed]
type nested = Nested of count option [@@unboxed]
exception Report of count * label * weight * nested * nested
let () =
  print_endline (Printexc.to_string (Report (Count 5, Label "x", { weight = 1.5 }, Nested None, Nested (Some (Count 1)))))
