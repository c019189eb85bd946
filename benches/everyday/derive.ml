(* Differentiates and simplifies formulae; stresses pattern matching, structural equality and short-lived trees. *)

type expr =
  | Num of float
  | Var of string
  | Add of expr * expr
  | Mul of expr * expr
  | Pow of expr * int
  | Sin of expr
  | Cos of expr
  | Exp of expr

let rec derive (x : string) (e : expr) : expr =
  match e with
  | Num _ -> Num 0.
  | Var y -> Num (if x = y then 1. else 0.)
  | Add (a, b) -> Add (derive x a, derive x b)
  | Mul (a, b) -> Add (Mul (derive x a, b), Mul (a, derive x b))
  | Pow (a, n) -> Mul (Mul (Num (float n), Pow (a, n - 1)), derive x a)
  | Sin a -> Mul (Cos a, derive x a)
  | Cos a -> Mul (Mul (Num (-1.), Sin a), derive x a)
  | Exp a -> Mul (e, derive x a)

let rec product (a : expr) (b : expr) : expr =
  match (a, b) with
  | Num x, Num y -> Num (x *. y)
  | Num 0., _ | _, Num 0. -> Num 0.
  | Num 1., e | e, Num 1. -> e
  | e, Num x -> product (Num x) e
  | Num x, Mul (Num y, e) -> product (Num (x *. y)) e
  | _ when a = b -> Pow (a, 2)
  | _ -> Mul (a, b)

let sum (a : expr) (b : expr) : expr =
  match (a, b) with
  | Num x, Num y -> Num (x +. y)
  | Num 0., e | e, Num 0. -> e
  | _ when a = b -> product (Num 2.) a
  | _ -> if compare a b < 0 then Add (a, b) else Add (b, a)

let rec simplify (e : expr) : expr =
  match e with
  | Num _ | Var _ -> e
  | Add (a, b) -> sum (simplify a) (simplify b)
  | Mul (a, b) -> product (simplify a) (simplify b)
  | Pow (_, 0) -> Num 1.
  | Pow (a, 1) -> simplify a
  | Pow (a, n) -> Pow (simplify a, n)
  | Sin a -> Sin (simplify a)
  | Cos a -> Cos (simplify a)
  | Exp a -> Exp (simplify a)

let rec size (e : expr) : int =
  match e with
  | Num _ | Var _ -> 1
  | Add (a, b) | Mul (a, b) -> 1 + size a + size b
  | Pow (a, _) | Sin a | Cos a | Exp a -> 1 + size a

let rec eval (env : (string * float) list) (e : expr) : float =
  match e with
  | Num x -> x
  | Var x -> List.assoc x env
  | Add (a, b) -> eval env a +. eval env b
  | Mul (a, b) -> eval env a *. eval env b
  | Pow (a, n) -> eval env a ** float n
  | Sin a -> sin (eval env a)
  | Cos a -> cos (eval env a)
  | Exp a -> exp (eval env a)

let formula (k : int) : expr =
  let x = Var "x" and y = Var "y" in
  Mul (Sin (Mul (x, Add (y, Num (float k /. 100.)))), Exp (Add (Pow (x, 2), Cos (Mul (x, y)))))

let () =
  Scanf.scanf " %d %d" @@ fun formulae order ->
  let nodes = ref 0 and total = ref 0. in
  for k = 1 to formulae do
    let e = ref (formula k) in
    for i = 1 to order do
      e := simplify (derive (if i mod 3 = 0 then "y" else "x") !e)
    done;
    nodes := !nodes + size !e;
    total := !total +. eval [ ("x", 0.3); ("y", 0.7) ] !e
  done;
  Printf.printf "%d nodes, total %.6e\n" !nodes !total
