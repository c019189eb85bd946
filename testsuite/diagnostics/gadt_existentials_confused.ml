type shown = Shown : 'a * ('a -> string) -> shown
let mix first second =
  let (Shown (x, _)) = first in
  let (Shown (_, show)) = second in
  show x
