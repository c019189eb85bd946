let a = [| 0 |]
let () = a[0] <- 1
