(* A small language whose passes each remove some polymorphic variants, and then an evaluator. *)
type 'e core =
  [ `Num of float | `Var of int | `Add of 'e * 'e | `Mul of 'e * 'e | `Let of 'e * 'e
  | `If of 'e * 'e * 'e | `Less of 'e * 'e ]
type 'e sugar = [ `Neg of 'e | `Sub of 'e * 'e | `Sum of 'e list | `Square of 'e | `Zero ]
type surface = [ surface core | surface sugar ]
type plain = plain core

let map_core f : _ core -> _ = function
  | `Num x -> `Num x
  | `Var i -> `Var i
  | `Add (a, b) -> let a = f a in `Add (a, f b)
  | `Mul (a, b) -> let a = f a in `Mul (a, f b)
  | `Let (a, b) -> let a = f a in `Let (a, f b)
  | `Less (a, b) -> let a = f a in `Less (a, f b)
  | `If (c, a, b) -> let c = f c in let a = f a in `If (c, a, f b)

let rec expand : surface -> plain = function
  | #core as e -> map_core expand e
  | `Zero -> `Num 0.
  | `Neg a -> `Mul (`Num (-1.), expand a)
  | `Sub (a, b) -> `Add (expand a, expand (`Neg b))
  | `Sum l -> List.fold_left (fun s e -> `Add (s, expand e)) (`Num 0.) l
  | `Square a -> `Let (expand a, `Mul (`Var 0, `Var 0))

let rec fold (e : plain) : plain =
  match map_core fold e with
  | `Add (`Num x, `Num y) -> `Num (x +. y)
  | `Mul (`Num x, `Num y) -> `Num (x *. y)
  | `Add (`Num 0., e) | `Add (e, `Num 0.) | `Mul (`Num 1., e) -> e
  | e -> e

let number = function `Float x -> x | `Bool b -> if b then 1. else 0.
let rec eval env : plain -> [ `Float of float | `Bool of bool ] = function
  | `Num x -> `Float x
  | `Var i -> Option.value (List.nth_opt env i) ~default:(`Float 0.5)
  | `Add (a, b) -> `Float (number (eval env a) +. number (eval env b))
  | `Mul (a, b) -> `Float (Float.min 9. (Float.abs (number (eval env a) *. number (eval env b))))
  | `Less (a, b) -> `Bool (number (eval env a) < number (eval env b))
  | `Let (a, b) -> eval (eval env a :: env) b
  | `If (c, a, b) -> ( match eval env c with `Bool false | `Float 0. -> eval env b | _ -> eval env a)

let seed = ref 3
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3FFFFFFF; (!seed lsr 8) mod n
let rec tree depth : surface =
  if depth = 0 then match random 5 with 0 -> `Zero | 1 | 2 -> `Var (random 3) | _ -> `Num (float (random 9) /. 4.)
  else
    let a = tree (depth - 1) in
    let b = tree (depth - 1) in
    match random 7 with
    | 0 -> `Add (a, b)
    | 1 -> `Mul (a, `Neg b)
    | 2 -> `Let (a, b)
    | 3 -> `Sub (a, b)
    | 4 -> `Sum [ a; b; tree 0 ]
    | 5 -> `Add (`Square a, b)
    | _ -> `If (`Less (tree 1, `Zero), a, b)

let () =
  let trees = List.init 12 (fun _ -> tree 7) and total = ref 0. in
  for round = 1 to read_int () do
    List.iter (fun e ->
        let e = fold (expand e) in
        for i = 1 to 4 do total := !total +. number (eval [ `Float (float (round mod 7 + i)) ] e) done) trees
  done;
  Printf.printf "%.2f\n" !total
