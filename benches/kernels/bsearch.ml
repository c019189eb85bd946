(* Looks up random keys in a sorted array; stresses the unpredictable branch of a binary search. *)
let size = read_int () in
let queries = read_int () in
let keys = Array.make size 0 in
let rec fill i = if i < size then (keys.(i) <- 3 * i + i mod 3; fill (i + 1)) else () in
let rec find key low high =
  if low > high then -1
  else
    let middle = (low + high) / 2 in
    if keys.(middle) = key then middle
    else if keys.(middle) < key then find key (middle + 1) high
    else find key low (middle - 1) in
let rec ask query sum =
  if query = queries then sum
  else
    let key = (query * query * 31 + query * 1000003) mod (3 * size) in
    ask (query + 1) (sum + find key 0 (size - 1)) in
fill 0;
print_int (ask 0 0);
print_newline ()
