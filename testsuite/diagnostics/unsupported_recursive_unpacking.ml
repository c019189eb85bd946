module type S = sig val f : int -> int end
let six =
  let rec (module M : S) = (module struct let f n = if n = 0 then 1 else n * M.f (n - 1) end) in
  M.f 3
