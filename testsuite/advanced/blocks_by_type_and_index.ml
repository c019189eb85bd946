(* Blocks that are reached both through their types and by index, and ints as large as addresses. *)
type raw
external raw : 'a -> raw = "%identity"
external cooked : raw -> 'a = "%identity"
external field : raw -> int -> raw = "%obj_field"
external set_field : raw -> int -> raw -> unit = "%obj_set_field"
external size : raw -> int = "%obj_size"
external is_int : raw -> bool = "%obj_is_int"

let map_in_place f = function
  | [] -> []
  | x :: rest ->
    let head = [ f x ] in
    let add last x = let cell = [ f x ] in set_field (raw last) 1 (raw cell); cell in
    ignore (List.fold_left add head rest);
    head

let written_then_matched x =
  let cell = [ x ] in
  set_field (raw cell) 1 (raw [ x + 1 ]);
  match cell with [ a; b ] -> a + b | _ -> -1

type point = { mutable x : int; mutable y : int }

let field_beside_index n =
  let p = { x = 1; y = 2 } in
  let sum = ref 0 in
  for i = 1 to n do
    set_field (raw p) (i land 1) (raw i);
    sum := !sum + p.x + p.y;
    p.y <- p.y + 1;
    sum := !sum + cooked (field (raw p) 1)
  done;
  !sum + size (raw p)

let record_as_array n =
  let a : int array = cooked (raw (n, n + 1, n + 2)) in
  Array.length a + a.(2) + try a.(3) with Invalid_argument _ -> 100

(* Some of these ints look like addresses in any heap that 47 bits can hold. *)
let mixed_slots () =
  let count = 1 lsl 16 in
  let slots = Array.init count (fun i -> raw ((0x7f00_0000_0000 + (i lsl 24)) / 2)) in
  Gc.minor ();
  let ints = Array.copy slots in
  Array.iteri (fun i _ -> slots.(i) <- raw (Some i)) slots;
  Gc.full_major ();
  let add sum slot = sum + if is_int slot then cooked slot lsr 20 else Option.get (cooked slot) in
  Array.fold_left add (Array.fold_left add 0 slots) ints

let () =
  List.iter (Printf.printf "%d ") (map_in_place succ (List.init 5 Fun.id));
  Printf.printf "%d\n" (List.fold_left ( + ) 0 (map_in_place succ (List.init 100_000 Fun.id)));
  let n = Sys.opaque_identity 20 in
  Printf.printf "%d %d %d\n" (field_beside_index n) (record_as_array n) (mixed_slots ());
  Printf.printf "%d\n" (written_then_matched n)
