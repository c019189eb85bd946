(* The longest Collatz chain below a limit; stresses a branch on parity. *)
let rec steps n count =
  if n = 1 then count
  else if n mod 2 = 0 then steps (n / 2) (count + 1)
  else steps (3 * n + 1) (count + 1) in
let limit = read_int () in
let rec search start best longest =
  if start >= limit then (best, longest)
  else
    let length = steps start 0 in
    if length > longest then search (start + 1) start length else search (start + 1) best longest in
let (best, longest) = search 1 1 0 in
print_int best;
print_newline ();
print_int longest;
print_newline ()
