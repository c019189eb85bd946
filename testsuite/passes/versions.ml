let[@inline never] clear a n = for i = 0 to n - 1 do a.(i) <- 0 done
let () = clear (Array.make (Sys.opaque_identity 9) 1) (Sys.opaque_identity 5)
