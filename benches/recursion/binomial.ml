(* A binomial coefficient by Pascal's rule; a pure recursion with two base cases. *)
let rec choose n k =
  if k = 0 || k = n then 1 else choose (n - 1) (k - 1) + choose (n - 1) k in
let n = read_int () in
let k = read_int () in
print_int (choose n k);
print_newline ()
