(* Passes closures and tuples through a small ring, where they die young; stresses allocation and the write barrier. *)

type entry = { apply : int -> int; pairs : (int * float) list }

let make_entry (seed : int) : entry =
  let offset = seed land 1023 in
  let apply =
    if seed land 1 = 0 then fun x -> (x + offset) land 0xFFFFF else fun x -> (x lxor seed) land 0xFFFFF
  in
  let rec pairs count = if count = 0 then [] else (seed + count, float_of_int offset) :: pairs (count - 1) in
  { apply; pairs = pairs (1 + (seed land 3)) }

let weigh (entry : entry) (state : int) : int =
  List.fold_left (fun state (key, weight) -> entry.apply (state + key + truncate weight)) state entry.pairs

let () =
  let steps = read_int () in
  let ring = Array.init 64 make_entry in
  let state = ref 1 in
  for step = 1 to steps do
    state := weigh ring.(step * 7 land 63) !state;
    ring.(step land 63) <- make_entry step
  done;
  Printf.printf "%d\n" !state
