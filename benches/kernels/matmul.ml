(* Raises a stochastic matrix to a power; stresses arrays of float arrays and a strided inner product. *)
let n = read_int () in
let rounds = read_int () in
let rec make_matrix size =
  let m = Array.make size (Array.make 0 0.0) in
  let rec fill i = if i < size then (m.(i) <- Array.make size 0.0; fill (i + 1)) else () in
  fill 0;
  m in
let rec multiply a b c =
  let rec dot i j k sum =
    if k >= n then sum else dot i j (k + 1) (sum +. a.(i).(k) *. b.(k).(j)) in
  let rec columns i j = if j < n then (c.(i).(j) <- dot i j 0 0.0; columns i (j + 1)) else () in
  let rec rows i = if i < n then (columns i 0; rows (i + 1)) else () in
  rows 0 in
let step = make_matrix n in
let rec init i j =
  if i >= n then ()
  else if j >= n then init (i + 1) 0
  else
    (step.(i).(j) <- float_of_int (1 + (i * 7 + j * j * 13) mod 19) /. float_of_int (10 * n);
     init i (j + 1)) in
init 0 0;
let rec trace m i sum = if i >= n then sum else trace m (i + 1) (sum +. m.(i).(i)) in
let rec power round current =
  if round < rounds then
    let next = make_matrix n in
    multiply current step next;
    print_int (truncate (trace next 0 0.0 *. 1e12));
    print_newline ();
    power (round + 1) next
  else () in
power 0 step
