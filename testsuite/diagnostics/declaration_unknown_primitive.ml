external swap : int -> int = "%bswap16"

let () = print_int (swap 1)
