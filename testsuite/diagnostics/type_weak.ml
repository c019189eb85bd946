let cache = ref []
let () = cache := [ 1 ]
let () = cache := [ "one" ]
