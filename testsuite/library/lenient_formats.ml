(* Under -no-strict-formats, a flag that makes no sense is passed over. *)
let () =
  Printf.printf "[%+s] [%#s] [%05s] [%.5s] [%.-5s] [%-.*s] [%5c] [%5%]\n" "a" "b" "c" "d" "e" 3 "f" 'g';
  Printf.printf "[%-d] [%--4d] [%0-4d] [%07.3d] [%+ d] [%+x] [%#+d] [%.f] [%0-d]\n" 1 2 3 4 5 255 1000 2.5 6
