(* Counts the subsets with a given sum; a recursion that reads an array. *)
let n = read_int () in
let weights = Array.make n 0 in
let rec fill i = if i < n then (weights.(i) <- 10 + (i * i * 37) mod 91; fill (i + 1)) else () in
let rec count i remaining =
  if remaining < 0 then 0
  else if i = n then (if remaining = 0 then 1 else 0)
  else count (i + 1) remaining + count (i + 1) (remaining - weights.(i)) in
fill 0;
print_int (count 0 (read_int ()));
print_newline ()
