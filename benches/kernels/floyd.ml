(* All shortest paths by Floyd and Warshall; stresses a conditional store in an array of rows. *)
let n = read_int () in
let dist = Array.make n (Array.make 0 0) in
let rec for_each i f = if i < n then (f i; for_each (i + 1) f) else () in
let rec make_row i =
  dist.(i) <- Array.make n 0;
  let rec edge j = if i <> j then dist.(i).(j) <- 1 + (i * 7919 + j * j * 104729 + i * j) mod 1009 else () in
  for_each 0 edge in
for_each 0 make_row;
let rec through k =
  let rec from i =
    let rec relax j =
      let detour = dist.(i).(k) + dist.(k).(j) in
      if detour < dist.(i).(j) then dist.(i).(j) <- detour else () in
    for_each 0 relax in
  for_each 0 from in
for_each 0 through;
let rec sum i j total =
  if i = n then total else if j = n then sum (i + 1) 0 total else sum i (j + 1) (total + dist.(i).(j)) in
print_int (sum 0 0 0);
print_newline ()
