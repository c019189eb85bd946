(* Two domains run the same loop in lanes, while a third makes the collector stop them. *)
let escape limits i =
  let z = ref 0. and count = ref 0 in
  while !count < limits.(i land 7) && !z < 4. do z := !z *. !z +. 0.25 +. float i *. 1e-6; incr count done;
  !count

let work first () =
  let limits = Array.init 8 (fun i -> 200 + i) and sum = ref 0 in
  for i = first to first + 1500 do sum := !sum * 3 + escape limits i done;
  !sum

let () =
  let workers = List.map (fun first -> Domain.spawn (work first)) [ 0; 700 ] in
  for _ = 1 to 3 do Gc.full_major () done;
  List.iter (fun worker -> Printf.printf "%d\n" (Domain.join worker)) workers
