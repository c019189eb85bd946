let[@inline never] rec find (keys : int array) key low high =
  if low >= high then low
  else
    let middle = (low + high) / 2 in
    if keys.(middle) < key then find keys key (middle + 1) high else find keys key low middle

let () =
  let keys = Array.init 100 (fun i -> 3 * i) in
  print_int (find keys (Sys.opaque_identity 50) 0 (Sys.opaque_identity 100))
