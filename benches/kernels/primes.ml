(* Sieves primes, then counts the composites that pass the Fermat test; stresses a bool array and integer division. *)
let limit = read_int () in
let stride = read_int () in
let composite = Array.make (limit + 1) false in
let rec strike multiple step =
  if multiple <= limit then (composite.(multiple) <- true; strike (multiple + step) step) else () in
let rec sieve p =
  if p * p <= limit then ((if composite.(p) then () else strike (p * p) p); sieve (p + 1)) else () in
let rec power base exponent modulus =
  if exponent = 0 then 1
  else
    let half = power (base * base mod modulus) (exponent / 2) modulus in
    if exponent mod 2 = 1 then half * base mod modulus else half in
let rec count n primes = if n > limit then primes else count (n + 1) (if composite.(n) then primes else primes + 1) in
let rec liars n found =
  if n > limit then found
  else liars (n + stride) (if composite.(n) && power 2 (n - 1) n = 1 then found + 1 else found) in
sieve 2;
print_int (count 2 0);
print_newline ();
print_int (liars 3 0);
print_newline ()
