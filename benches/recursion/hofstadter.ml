(* Hofstadter's female and male sequences; mutual recursion through nested calls. *)
let rec female = function 0 -> 1 | n -> n - male (female (n - 1))
and male = function 0 -> 0 | n -> n - female (male (n - 1))

let () =
  let n = read_int () in
  Printf.printf "%d %d\n" (female n) (male n)
