let greet () =
  print_string "hello";

let () = greet ()
let () = greet ()
