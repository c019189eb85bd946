(* The 0/1 knapsack in one row; stresses a backward loop with a conditional store. *)
let items = read_int () in
let capacity = read_int () in
let best = Array.make (capacity + 1) 0 in
let rec relax room weight value =
  if room >= weight then
    (let taken = best.(room - weight) + value in
     if taken > best.(room) then best.(room) <- taken else ();
     relax (room - 1) weight value)
  else () in
let rec next seed = (seed * 48271) mod 2147483647 in
let rec pack item seed =
  if item < items then
    let weight = 20 + seed mod 400 in
    let seed = next seed in
    relax capacity weight (weight + seed mod 50);
    pack (item + 1) (next seed)
  else () in
pack 0 2024;
print_int best.(capacity);
print_newline ()
