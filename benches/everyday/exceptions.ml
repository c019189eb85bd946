(* Uses exceptions for control, as OCaml programs do: early exits, failed look-ups and a checked stack machine. *)

exception Found of int
exception Underflow
exception Overflow of int

let first_divisor (n : int) : int =
  try
    for d = 2 to 30 do
      if n mod d = 0 then raise (Found d)
    done;
    0
  with Found d -> d

let has_repeat (digits : int array) : bool =
  try
    Array.iteri (fun i a -> for j = 0 to i - 1 do if digits.(j) = a then raise Exit done) digits;
    false
  with Exit -> true

let rec lookup (key : int) (table : (int * 'a) list) : 'a =
  match table with
  | [] -> raise Not_found
  | (k, v) :: rest -> if k = key then v else lookup key rest

type instruction = Push of int | Plus | Times | Dup

let execute (stack : int list) (instruction : instruction) : int list =
  let checked n = if n > 10_000 then raise (Overflow n) else n in
  match (instruction, stack) with
  | Push n, _ -> n :: stack
  | Plus, a :: b :: rest -> checked (a + b) :: rest
  | Times, a :: b :: rest -> checked (a * b) :: rest
  | Dup, a :: _ -> a :: stack
  | _ -> raise Underflow

let outcome (program : instruction list) : int =
  match List.fold_left execute [] program with
  | stack -> List.length stack
  | exception Underflow -> -1
  | exception Overflow n -> n land 7

let () =
  let rounds = read_int () in
  let report name f =
    let total = ref 0 in
    for i = 1 to rounds do total := !total + f i done;
    Printf.printf "%s %d\n" name !total
  in
  report "divisors" first_divisor;
  report "repeats" (fun i -> Bool.to_int (has_repeat [| i mod 7; i mod 11; i mod 5; i mod 13; i mod 3 |]));
  let table = List.init 6 (fun k -> (3 * k, k * k)) in
  report "look-ups" (fun i -> try lookup (i land 15) table with Not_found -> 1);
  let instruction _ = match Random.int 5 with 0 -> Plus | 1 -> Times | 2 -> Dup | _ -> Push (Random.int 300) in
  Random.init 1;
  let programs = Array.init 64 (fun _ -> Push 7 :: List.init 10 instruction) in
  report "programs" (fun i -> outcome programs.(i land 63))
