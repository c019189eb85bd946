let[@inline never] rec last_bit n count = if n > 1 then last_bit (n lsr 1) (count + 1) else count * n
let () = print_int (last_bit (Sys.opaque_identity 1000) 0)
