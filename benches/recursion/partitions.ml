(* Counts the partitions of a number; a lopsided pure recursion. *)
let rec partitions total largest =
  if total = 0 then 1
  else if total < 0 || largest = 0 then 0
  else partitions (total - largest) largest + partitions total (largest - 1)

let () =
  let n = read_int () in
  Printf.printf "%d\n" (partitions n n)
