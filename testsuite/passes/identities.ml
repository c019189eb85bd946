let[@inline never] adder n = let add x = x + n in [ add ]
let () = print_string (string_of_bool (List.hd (adder 1) == List.hd (adder 1)))
