let[@inline never] choose n = if n > 0 then fun x -> x + n else fun x -> -x
let[@inline never] use f = f 1
let () = ignore (Sys.opaque_identity (use (choose (Sys.opaque_identity 3))))
