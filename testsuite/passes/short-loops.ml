let[@inline never] mix seed =
  let hash = ref seed in
  for round = 1 to 3 do hash := (!hash * 31) + round done;
  !hash
let () = print_int (mix (Sys.opaque_identity 7))
