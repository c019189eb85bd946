(* Counts the placements of n queens; stresses backtracking over bool arrays with mutually nested functions. *)
let n = read_int () in
let column = Array.make n false in
let rising = Array.make (2 * n) false in
let falling = Array.make (2 * n) false in
let rec mark row col taken =
  column.(col) <- taken;
  rising.(row + col) <- taken;
  falling.(row - col + n) <- taken in
let rec solve row =
  let rec try_from col found =
    if col >= n then found
    else if column.(col) || rising.(row + col) || falling.(row - col + n) then try_from (col + 1) found
    else
      (mark row col true;
       let below = solve (row + 1) in
       mark row col false;
       try_from (col + 1) (found + below)) in
  if row = n then 1 else try_from 0 0 in
print_int (solve 0);
print_newline ()
