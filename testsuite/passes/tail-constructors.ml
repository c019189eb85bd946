let[@inline never] rec doubled = function [] -> [] | x :: rest -> (2 * x) :: doubled rest
let () = List.iter print_int (doubled [ 1; 2; 3 ])
