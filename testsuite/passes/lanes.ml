let[@inline never] orbits n =
  let total = ref 0. in
  for j = 1 to n do
    let c = float j in
    let rec orbit k x = if k < n then orbit (k + 1) (c /. x) else x in
    total := !total +. orbit 0 3.
  done;
  !total
let () = print_float (orbits (Sys.opaque_identity 31))
