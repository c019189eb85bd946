(* Counts the knight's tours that start on one edge of a small board; a search over a table of moves. *)
let side = 5
let across = [| 1; 2; 2; 1; -1; -2; -2; -1 |]
let down = [| 2; 1; -1; -2; -2; -1; 1; 2 |]
let visited = Array.make (side * side) false

let rec tours x y length =
  if length = side * side then 1
  else begin
    visited.((x * side) + y) <- true;
    let count = ref 0 in
    for move = 0 to 7 do
      let x = x + across.(move) and y = y + down.(move) in
      if x >= 0 && x < side && y >= 0 && y < side && not visited.((x * side) + y) then
        count := !count + tours x y (length + 1)
    done;
    visited.((x * side) + y) <- false;
    !count
  end

let () =
  let edge = read_int () in
  for y = 0 to side - 1 do Printf.printf "%d\n" (tours edge y 1) done
