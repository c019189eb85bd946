let[@inline never] lookup table h = let k = h land 255 in table.(k) + (k / 2)
let () = print_int (lookup (Array.make 256 1) (Sys.opaque_identity 1000))
