let[@inline never] rec find (keys : int array) key index =
  if index >= Array.length keys || keys.(index) = key then index else find keys key (index + 1)

let () =
  let keys = Array.init (Sys.opaque_identity 100) (fun i -> i + i) in
  for key = 1 to Sys.opaque_identity 3 do print_int (find keys key 0) done
