let count = ref 0
let () = print_int count
