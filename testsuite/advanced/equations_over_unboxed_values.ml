(* Floats, tuples, references and records keep their values where only an equation says what they are. *)
type _ ty = Int : int ty | Float : float ty | Pair : 'a ty * 'b ty -> ('a * 'b) ty | List : 'a ty -> 'a list ty | Fun : 'a ty * 'b ty -> ('a -> 'b) ty | Ref : 'a ty -> 'a ref ty | Arr : 'a ty -> 'a array ty
let rec zero : type a. a ty -> a = function
  | Int -> 1 | Float -> 2.5 | Pair (a, b) -> (zero a, zero b) | List a -> [ zero a; zero a ] | Fun (_, b) -> fun _ -> zero b
  | Ref a -> ref (zero a) | Arr a -> [| zero a; zero a |]
let rec show : type a. a ty -> a -> string = fun t v -> match t, v with
  | Int, n -> string_of_int n | Float, f -> string_of_float (f +. 1.)
  | Pair (a, b), (x, y) -> "(" ^ show a x ^ "," ^ show b y ^ ")"
  | List a, l -> String.concat ";" (List.map (show a) l)
  | Fun (a, b), f -> show b (f (zero a))
  | Ref a, r -> r := zero a; show a r.contents
  | Arr a, v -> v.(0) <- v.(1); show a v.(0)
let p t = print_endline (show t (zero t))
let () = p Int; p Float; p (Pair (Float, List (Pair (Int, Float)))); p (Fun (Float, Fun (Int, Float))); p (Ref Float); p (Arr Float); p (Arr (Pair (Float, Int)))
type (_, _) eq = Refl : ('a, 'a) eq
let cast (type a b) (Refl : (a, b) eq) (x : a) : b = x
let add (type a) (e : (a, float) eq) (x : a) (y : a) : a = let Refl = e in if x > y then x +. y else y
let () = print_float (add Refl 2. 1.); print_float (fst (cast Refl (1.5, 2)))
type pt = { x : float; mutable y : float }
let upd (type a) (Refl : (a, pt) eq) (p : a) : a = p.y <- p.x; { p with x = 3. }
let () = let p = { x = 1.; y = 2. } in let q = upd Refl p in Printf.printf " %g %g %g\n" p.y q.x q.y
type any = Any : 'a ty * 'a -> any
let () = List.iter (fun a -> let Any (t, v) = a in print_endline (show t v)) [ Any (Float, 1.); Any (Pair (Int, Float), (1, 2.)) ]
