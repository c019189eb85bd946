(* Counts prefix reversals over all permutations; stresses very short loops whose ends cannot be predicted. *)

let swap (a : int array) (i : int) (j : int) : unit =
  let first = a.(i) in
  a.(i) <- a.(j);
  a.(j) <- first

let flips (stack : int array) : int =
  let count = ref 0 in
  while stack.(0) <> 0 do
    let low = ref 0 and high = ref stack.(0) in
    while !low < !high do swap stack !low !high; incr low; decr high done;
    incr count
  done;
  !count

(* Heap's order: each permutation is one swap from the last. *)
let rec each_permutation (visit : unit -> unit) (a : int array) (n : int) : unit =
  if n = 1 then visit ()
  else
    for i = 0 to n - 1 do
      each_permutation visit a (n - 1);
      swap a (if n mod 2 = 0 then i else 0) (n - 1)
    done

let () =
  let n = read_int () in
  let order = Array.init n Fun.id and total = ref 0 and most = ref 0 in
  let visit () =
    let count = flips (Array.copy order) in
    total := !total + count;
    if count > !most then most := count
  in
  each_permutation visit order n;
  Printf.printf "%d in all, at most %d\n" !total !most
