(* Conway's game of life inside a dead border; stresses a nine-point stencil on ints. *)
let step size old next =
  for y = 1 to size do
    for x = 1 to size do
      let around =
        old.(y - 1).(x - 1) + old.(y - 1).(x) + old.(y - 1).(x + 1)
        + old.(y).(x - 1) + old.(y).(x + 1)
        + old.(y + 1).(x - 1) + old.(y + 1).(x) + old.(y + 1).(x + 1)
      in
      next.(y).(x) <- (if around = 3 || (around = 2 && old.(y).(x) = 1) then 1 else 0)
    done
  done

let () =
  let size = read_int () in
  let generations = read_int () in
  let a = Array.make_matrix (size + 2) (size + 2) 0 and b = Array.make_matrix (size + 2) (size + 2) 0 in
  let seed = ref 7 in
  for y = 1 to size do
    for x = 1 to size do
      seed := !seed * 16807 mod 2147483647;
      a.(y).(x) <- (!seed lsr 8) land 1
    done
  done;
  for _ = 1 to generations / 2 do
    step size a b;
    step size b a
  done;
  Printf.printf "%d\n" (Array.fold_left (Array.fold_left ( + )) 0 a)
