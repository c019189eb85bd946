(* More fibers than there are stacks, each suspended at its own depth, with floats, strings and local
   arrays live in its frames. One recurses deeply, and handlers nest deeply too. *)
open Effect
open Effect.Deep
type _ Effect.t += Pause : int -> float Effect.t | Outer : int Effect.t

let rec descend depth name =
  if depth = 0 then perform (Pause (String.length name))
  else begin
    let cells = [| float depth; 0.5; 0.25 |] and label = name ^ "x" in
    let below = descend (depth - 1) label in
    cells.(depth mod 3) <- below;
    cells.(0) +. cells.(1) +. cells.(2) +. float (String.length label) +. perform (Pause depth)
  end

let () =
  let ready : (int * (float, unit) continuation) Queue.t = Queue.create () and total = ref 0. in
  for i = 1 to 1000 do
    match descend (i mod 7) (string_of_int i) with
    | x -> total := !total +. x
    | effect Pause n, k -> Queue.add (n, k) ready
  done;
  while not (Queue.is_empty ready) do
    let n, k = Queue.pop ready in
    if Queue.length ready mod 500 = 499 then Gc.compact ();
    continue k (float n /. 4.)
  done;
  Printf.printf "%.2f\n" !total

let rec deep n = if n = 0 then [] else let x = perform (Pause n) in x :: deep (n - 1)
let () =
  let held : (int * (float, float list) continuation) option ref = ref None in
  let first = try deep 200_000 with effect Pause n, k -> held := Some (n, k); [] in
  let rec drive result = match !held with
    | None -> result
    | Some (n, k) -> held := None; drive (continue k (float n)) in
  Printf.printf "%.0f\n" (List.fold_left ( +. ) 0. (drive first))

let rec nest n = if n = 0 then perform Outer + perform Outer else try 1 + nest (n - 1) with effect Pause _, _ -> 0
let () = print_int (try nest 3000 with effect Outer, k -> let r = continue k 5 in r + 1); print_newline ()

let () =
  let rec endless n = 1 + endless (n + 1) in
  try print_int (try endless 0 with effect Outer, _ -> 0) with Stack_overflow -> print_endline "overflow"
