type _ kind = Int : int kind
let clamp (type a) (kind : a kind) (x : a) =
  match kind with Int -> if x > 0 then x else 0
