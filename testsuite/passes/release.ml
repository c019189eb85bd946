let table = Array.make (Sys.opaque_identity 2) 1
let[@inline never] show i = print_int table.(i)
let () = show 0; show 1
let () = print_string "done"
