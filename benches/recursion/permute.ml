(* Counts derangements among all permutations; a recursion inside a loop, with swaps around it. *)
let count = ref 0

let swap a i j =
  let t = a.(i) in
  a.(i) <- a.(j);
  a.(j) <- t

let rec permute a k =
  if k = Array.length a then incr count
  else
    for i = k to Array.length a - 1 do
      swap a k i;
      if a.(k) <> k then permute a (k + 1);
      swap a k i
    done

let () =
  permute (Array.init (read_int ()) (fun i -> i)) 0;
  Printf.printf "%d\n" !count
