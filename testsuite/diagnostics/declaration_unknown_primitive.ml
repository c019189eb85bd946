external swap : int -> int = "%bswap24"

let () = print_int (swap 1)
