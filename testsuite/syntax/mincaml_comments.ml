(* A 5" disk: OCaml would look for the end of a string here. *)
let true = 1 in
let false = 0 in
print_int (if true then 1 else 0);
print_newline ();
