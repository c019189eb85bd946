(* Counts the walks on a grid that never cross themselves; a recursion with four calls between two writes. *)
let side = 61
let seen = Array.make (side * side) false

let rec walks place steps =
  if seen.(place) then 0
  else if steps = 0 then 1
  else begin
    seen.(place) <- true;
    let count =
      walks (place + 1) (steps - 1) + walks (place - 1) (steps - 1)
      + walks (place + side) (steps - 1) + walks (place - side) (steps - 1)
    in
    seen.(place) <- false;
    count
  end

let () = Printf.printf "%d\n" (walks (side * side / 2) (read_int ()))
