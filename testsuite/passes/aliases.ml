let[@inline never] add sums weights = sums.(0) <- sums.(0) +. weights.(0); weights.(0)
let () = print_float (add (Array.make 1 1.) (Array.make 1 2.))
