(* Sorts random ints in place, by a comparison passed as a closure; stresses unpredictable branches and swaps. *)
let size = read_int () in
let rounds = read_int () in
let data = Array.make size 0 in
let rec fill i seed =
  if i >= size then seed
  else
    let next = (seed * 1103515245 + 12345) land 2147483647 in
    data.(i) <- next lsr 4;
    fill (i + 1) next in
let rec swap i j = let t = data.(i) in data.(i) <- data.(j); data.(j) <- t in
let rec sort before low high =
  if low < high then
    let pivot = data.((low + high) / 2) in
    let rec up i = if before data.(i) pivot then up (i + 1) else i in
    let rec down j = if before pivot data.(j) then down (j - 1) else j in
    let rec partition i j =
      let i = up i in
      let j = down j in
      if i >= j then j else (swap i j; partition (i + 1) (j - 1)) in
    let middle = partition low high in
    sort before low middle;
    sort before (middle + 1) high
  else () in
let rec checksum i sum = if i >= size then sum else checksum (i + 1) ((sum * 31 + data.(i)) mod 1000000007) in
let rec run round seed =
  if round < rounds then
    let next = fill 0 seed in
    let rec before x y = x lxor round < y lxor round in
    sort before 0 (size - 1);
    print_int (checksum 0 0);
    print_newline ();
    run (round + 1) next
  else () in
run 0 (read_int ())
