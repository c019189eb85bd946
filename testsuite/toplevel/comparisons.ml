(* The first of two like phrases compiles the comparisons, and the second borrows them. *)
let all a b = (a = b, a < b, a >= b, compare a b, Hashtbl.hash a = Hashtbl.hash b);;
all [1; 2] [1; 3];;
([nan] = [nan], [nan] < [nan], [nan] >= [nan], compare [nan] [nan], Hashtbl.hash [1; 2]);;
(List.mem 2 [1; 2], max "a" "b", min (-1) 1, Hashtbl.hash_param 2 3 (1, "a", [2.5]));;
exception Stop of int list;;
all (Stop [1]) (Stop [2]);;
[succ] = [succ];;
(* A function that is compiled now must hash the values of a module that is loaded later. *)
let digest key =
  let sum = ref 0 in
  for round = 1 to 2 do sum := (!sum * 31 + round * round + round / 3) mod 7 done;
  Hashtbl.hash key + !sum - !sum;;
digest [1];;
let lock = Mutex.create ();;
digest lock = Hashtbl.hash lock;;
all (Some "a") (Some "a");;
#quit;;
