(* Counts primes with the sieve of Eratosthenes; stresses strided stores to an array of bools. *)
let limit = read_int () in
let rounds = read_int () in
let rec count_primes n =
  let composite = Array.make (n + 1) false in
  let rec cross_out j step =
    if j <= n then (composite.(j) <- true; cross_out (j + step) step) else () in
  let rec scan i count =
    if i > n then count
    else if composite.(i) then scan (i + 1) count
    else (cross_out (i * i) i; scan (i + 1) (count + 1)) in
  scan 2 0 in
let rec run round total =
  if round = rounds then total else run (round + 1) (total + count_primes (limit + round * 100)) in
print_int (run 0 0);
print_newline ()
