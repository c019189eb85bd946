let greet name = print_endline "hello, " ^ name
