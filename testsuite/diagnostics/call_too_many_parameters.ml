let () = List.iter (fun index item -> print_int (index + item)) [ 1 ]
