(* The towers of Hanoi, counting the moves onto each peg; a recursion with an effect between its calls. *)
let arrivals = Array.make 3 0 in
let rec move discs source target spare =
  if discs > 0 then
    (move (discs - 1) source spare target;
     arrivals.(target) <- arrivals.(target) + 1;
     move (discs - 1) spare target source)
  else () in
move (read_int ()) 0 2 1;
print_int arrivals.(0); print_newline ();
print_int arrivals.(1); print_newline ();
print_int arrivals.(2); print_newline ()
