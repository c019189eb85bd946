(* Steps a cluster of bodies under gravity; stresses tuples of floats as arguments, results and array elements. *)
let count = read_int () in
let steps = read_int () in
let dt = read_float () in
let rec add u v = let (a, b, c) = u in let (x, y, z) = v in (a +. x, b +. y, c +. z) in
let rec sub u v = let (a, b, c) = u in let (x, y, z) = v in (a -. x, b -. y, c -. z) in
let rec scale k v = let (x, y, z) = v in (k *. x, k *. y, k *. z) in
let rec norm2 v = let (x, y, z) = v in x *. x +. y *. y +. z *. z in
let position = Array.make count (0.0, 0.0, 0.0) in
let velocity = Array.make count (0.0, 0.0, 0.0) in
let mass = Array.make count 0.0 in
let rec place i =
  if i < count then
    let t = float_of_int i in
    position.(i) <- ((1.0 +. t) *. cos t, (1.0 +. t) *. sin t, sin (3.0 *. t));
    velocity.(i) <- (-0.3 *. sin t, 0.3 *. cos t, 0.0);
    mass.(i) <- 1.0 /. (1.0 +. t);
    place (i + 1)
  else () in
let rec pull i j sum =
  if j >= count then sum
  else if j = i then pull i (j + 1) sum
  else
    let d = sub position.(j) position.(i) in
    let r2 = norm2 d +. 0.01 in
    pull i (j + 1) (add sum (scale (mass.(j) /. (r2 *. sqrt r2)) d)) in
let rec kick i =
  if i < count then
    (velocity.(i) <- add velocity.(i) (scale dt (pull i 0 (0.0, 0.0, 0.0))); kick (i + 1))
  else () in
let rec drift i =
  if i < count then (position.(i) <- add position.(i) (scale dt velocity.(i)); drift (i + 1))
  else () in
let rec kinetic i sum =
  if i >= count then sum else kinetic (i + 1) (sum +. 0.5 *. mass.(i) *. norm2 velocity.(i)) in
let rec run step =
  if step <= steps then
    (kick 0;
     drift 0;
     if step mod (steps / 5) = 0 then (print_int (truncate (kinetic 0 0.0 *. 1e12)); print_newline ())
     else ();
     run (step + 1))
  else () in
place 0;
run 1
