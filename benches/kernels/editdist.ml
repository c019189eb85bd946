(* Edit distances between random strings; stresses dynamic programming over rows of ints. *)
let length = read_int () in
let pairs = read_int () in
let seed = Array.make 1 (read_int ()) in
let rec random bound =
  seed.(0) <- (seed.(0) * 1103515245 + 12345) land 2147483647;
  (seed.(0) lsr 8) mod bound in
let rec random_string n =
  let s = Array.make n 0 in
  let rec fill i = if i < n then (s.(i) <- random 4; fill (i + 1)) else () in
  fill 0;
  s in
let rec smaller a b = if a - b < 0 then a else b in
let rec distance s t =
  let width = Array.length t in
  let rec first row j = if j <= width then (row.(j) <- j; first row (j + 1)) else row in
  let rec cells above row letter j =
    if j <= width then
      let change = above.(j - 1) + (if letter - t.(j - 1) = 0 then 0 else 1) in
      row.(j) <- smaller change (smaller above.(j) row.(j - 1) + 1);
      cells above row letter (j + 1)
    else () in
  let rec rows i above row =
    if i > Array.length s then above.(width)
    else (row.(0) <- i; cells above row s.(i - 1) 1; rows (i + 1) row above) in
  rows 1 (first (Array.make (width + 1) 0) 0) (Array.make (width + 1) 0) in
let rec run k =
  if k < pairs then
    let s = random_string length in
    let t = random_string (length + k) in
    print_int (distance s t);
    print_newline ();
    run (k + 1)
  else () in
run 0
