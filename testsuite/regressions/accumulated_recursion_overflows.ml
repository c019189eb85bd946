(* Each of these adds to the result of a call that never returns. *)
let rec count n = if n = 0 then 0 else 1 + count (n - 2)
let rec product n = if n = 1 then 1 else n * product (n / 2)
let rec tree n = if n = 0 then 1 else tree (n - n land 2) + tree 0
let rec restarts n = if n <= 0 then restarts 5 else 1 + restarts (n - 1)

let () =
  let show f n =
    match f (Sys.opaque_identity n) with
    | result -> Printf.printf "%d\n" result
    | exception Stack_overflow -> print_endline "overflow"
  in
  show count 10; show count 11;
  show product 20; show product 0;
  show tree 2; show tree 3;
  show restarts 3
