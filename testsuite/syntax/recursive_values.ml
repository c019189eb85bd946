(* Right-hand sides that `let rec` accepts besides functions. *)
type stream = Next of int * stream Lazy.t

let rec ones = 1 :: ones
let rec ping = let pong = 2 :: ping in 3 :: pong
let rec cell = ref (fun n -> if n = 0 then 4 else !cell (n - 1))
let rec fives = lazy (Next (5, fives))
let rec count = let calls = ref 0 in fun n -> incr calls; if n = 0 then !calls else count (n - 1)
let rec unrelated = List.length [ 1; 2 ] and twice n = unrelated * n

let () =
  let (Next (_, rest)) = Lazy.force fives in
  let (Next (five, _)) = Lazy.force rest in
  List.iter print_int [ List.nth ones 9; List.nth ping 3; !cell 3; five; count 5; twice 4 ];
  print_newline ()
