let[@inline never] costly n = n * n * n
let[@inline never] compute n = let cube = costly n in if n < 0 then 0 else cube + 1
let () = print_int (compute (Sys.opaque_identity 3))
