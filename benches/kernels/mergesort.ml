(* A top-down merge sort of random ints; stresses the unpredictable branch of a merge. *)
let n = read_int () in
let rounds = read_int () in
let a = Array.make n 0 in
let spare = Array.make n 0 in
let rec merge i middle j high k =
  if k < high then
    if j >= high || (i < middle && a.(i) <= a.(j)) then
      (spare.(k) <- a.(i); merge (i + 1) middle j high (k + 1))
    else
      (spare.(k) <- a.(j); merge i middle (j + 1) high (k + 1))
  else () in
let rec copy_back k high = if k < high then (a.(k) <- spare.(k); copy_back (k + 1) high) else () in
let rec sort low high =
  if high - low > 1 then
    let middle = (low + high) / 2 in
    sort low middle;
    sort middle high;
    merge low middle middle high low;
    copy_back low high
  else () in
let rec fill i seed =
  if i < n then (a.(i) <- seed; fill (i + 1) (seed * 16807 mod 2147483647)) else () in
let rec run round =
  if round <= rounds then
    (fill 0 round; sort 0 (Array.length a); print_int a.(n / 2); print_newline (); run (round + 1))
  else () in
run 1
