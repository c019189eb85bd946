(* Diffuses heat over a square plate; stresses a five-point stencil on flat float arrays that swap roles. *)
let side = read_int () in
let sweeps = read_int () in
let rate = read_float () in
let rec for_range first last body = if first <= last then (body first; for_range (first + 1) last body) else () in
let rec sweep source target =
  let rec row y =
    let rec cell x =
      let i = y * side + x in
      let around = source.(i - 1) +. source.(i + 1) +. source.(i - side) +. source.(i + side) in
      target.(i) <- source.(i) +. rate *. (around -. 4.0 *. source.(i)) in
    for_range 1 (side - 2) cell in
  for_range 1 (side - 2) row in
let rec total plate i sum = if i >= side * side then sum else total plate (i + 1) (sum +. plate.(i)) in
let rec run k source target =
  if k <= sweeps then
    (sweep source target;
     if k mod (sweeps / 5) = 0 then (print_int (truncate (total target 0 0.0 *. 1e6)); print_newline ())
     else ();
     run (k + 1) target source)
  else () in
let front = Array.make (side * side) 1.0 in
let back = Array.make (side * side) 1.0 in
let rec heat_edge x = front.(x) <- 100.0; back.(x) <- 100.0 in
for_range 0 (side - 1) heat_edge;
run 1 front back
