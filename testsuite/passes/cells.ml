let[@inline never] digits n =
  let rest = ref n and count = ref 1 in
  while !rest > 9 do rest := !rest / 10; incr count done;
  !count
let () = print_int (digits (Sys.opaque_identity 1234))
