(* Prices an option by random walks, each seeded by its own number; stresses independent chains of arithmetic. *)
let paths = read_int () in
let steps = read_int () in
let rec mix x =
  let x = ((x lxor (x lsr 16)) * 73244475) land 4294967295 in
  let x = ((x lxor (x lsr 16)) * 73244475) land 4294967295 in
  x lxor (x lsr 16) in
let rec uniform counter = float_of_int (mix counter) /. 4294967296.0 in
let rec walk path step price sum =
  if step = steps then sum /. float_of_int steps
  else
    let shock = uniform (path * steps + step) -. 0.5 in
    let price = price *. (1.0005 +. 0.07 *. shock) in
    walk path (step + 1) price (sum +. price) in
let rec simulate path total =
  if path = paths then total
  else
    let gain = walk path 0 100.0 0.0 -. 101.0 in
    simulate (path + 1) (if gain > 0.0 then total +. gain else total) in
print_int (int_of_float (1000000.0 *. simulate 0 0.0 /. float_of_int paths));
print_newline ()
