(* The longest common subsequence of two strings, with the whole table; stresses a chain of maximums. *)
let random_text seed length =
  let state = ref seed in
  String.init length (fun _ ->
      state := (!state * 1103515245 + 12345) land 0x7fffffff;
      "ACGT".[(!state lsr 16) land 3])

let lcs table a b =
  let n = String.length a and m = String.length b in
  for i = 1 to n do
    for j = 1 to m do
      table.(i).(j) <-
        (if a.[i - 1] = b.[j - 1] then table.(i - 1).(j - 1) + 1
         else max table.(i - 1).(j) table.(i).(j - 1))
    done
  done;
  table.(n).(m)

let () =
  let length = read_int () in
  let pairs = read_int () in
  let table = Array.make_matrix (length + 1) (length + 1) 0 in
  let total = ref 0 in
  for pair = 1 to pairs do
    total := !total + lcs table (random_text (2 * pair) length) (random_text (2 * pair + 1) length)
  done;
  Printf.printf "%d\n" !total
