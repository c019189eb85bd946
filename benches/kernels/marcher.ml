(* A ray marcher over a field of distances, with vectors as tuples and soft shadows; prints each band's brightness. *)
let size = read_int () in
let rec fmin a b = if fless a b then a else b in
let rec fmax a b = if fless b a then a else b in
let rec length v = let (x, y, z) = v in sqrt (x *. x +. y *. y +. z *. z) in
let rec scale k v = let (x, y, z) = v in (k *. x, k *. y, k *. z) in
let rec along p t d =
  let (px, py, pz) = p in
  let (dx, dy, dz) = d in
  (px +. t *. dx, py +. t *. dy, pz +. t *. dz) in
let rec field p =
  let (x, y, z) = p in
  let ball = length (x +. 1.2, y, z -. 4.0) -. 1.0 in
  let ring = length (length (x -. 1.2, 0.0, z -. 4.0) -. 0.8, y +. 0.5, 0.0) -. 0.25 in
  let box =
    length (fmax (abs_float x -. 0.5) 0.0, fmax (abs_float y -. 1.0) 0.0, fmax (abs_float (z -. 6.0) -. 0.5) 0.0) in
  fmin (fmin ball ring) (fmin (box -. 0.1) (y +. 1.0)) in
let rec march origin dir t steps =
  let d = field (along origin t dir) in
  if d < 0.001 || t > 20.0 || steps = 0 then t else march origin dir (t +. d) (steps - 1) in
let light = (-0.48, 0.8, -0.36) in
let rec shadow p t shade =
  if t > 6.0 then shade
  else
    let d = field (along p t light) in
    if d < 0.001 then 0.0 else shadow p (t +. fmax d 0.05) (fmin shade (8.0 *. d /. t)) in
let rec pixel column row =
  let v = (float_of_int column /. float_of_int size -. 0.5, 0.4 -. float_of_int row /. float_of_int size, 0.8) in
  let dir = scale (1.0 /. length v) v in
  let eye = (0.0, 0.6, 0.0) in
  let t = march eye dir 0.0 80 in
  if t > 20.0 then 0.2
  else
    let p = along eye t dir in
    let slope = (field (along p 0.01 light) -. field p) *. 100.0 in
    0.1 +. fmax slope 0.0 *. shadow p 0.05 1.0 in
let rec columns column row sum =
  if column = size then sum else columns (column + 1) row (sum + int_of_float (255.0 *. pixel column row)) in
let rec rows row sum =
  if row < size then
    let sum = columns 0 row sum in
    if row mod 40 = 39 then (print_int sum; print_newline (); rows (row + 1) 0) else rows (row + 1) sum
  else () in
rows 0 0
