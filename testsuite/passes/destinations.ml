let[@tail_mod_cons] rec down n = if n = 0 then [] else n :: down (n - 1)
let () = List.iter print_int (down 3)
