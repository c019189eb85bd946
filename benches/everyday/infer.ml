(* Infers Hindley-Milner types of generated terms; stresses unification through refs, Map and recursion over variants. *)

module Env = Map.Make (String)

type term = Var of string | Lit of int | Fun of string * term | App of term * term | Let of string * term * term
type ty = Con of string * ty list | Arrow of ty * ty | Meta of meta ref | Generic of int
and meta = Unbound of { id : int; level : int } | Link of ty

exception Clash

let counter = ref 0

let fresh (level : int) : ty =
  incr counter;
  Meta (ref (Unbound { id = !counter; level }))

let rec resolve (t : ty) : ty = match t with Meta { contents = Link t } -> resolve t | t -> t

let rec occurs (cell : meta ref) (level : int) (t : ty) : unit =
  match resolve t with
  | Meta other when other == cell -> raise Clash
  | Meta ({ contents = Unbound u } as other) -> if u.level > level then other := Unbound { u with level }
  | Arrow (a, b) -> occurs cell level a; occurs cell level b
  | Con (_, args) -> List.iter (occurs cell level) args
  | Meta _ | Generic _ -> ()

let rec unify (a : ty) (b : ty) : unit =
  match (resolve a, resolve b) with
  | Meta x, Meta y when x == y -> ()
  | Meta ({ contents = Unbound { level; _ } } as cell), t | t, Meta ({ contents = Unbound { level; _ } } as cell) ->
    occurs cell level t;
    cell := Link t
  | Arrow (a1, b1), Arrow (a2, b2) -> unify a1 a2; unify b1 b2
  | Con (x, xs), Con (y, ys) when x = y -> List.iter2 unify xs ys
  | _ -> raise Clash

let rec map_leaves (f : ty -> ty) (t : ty) : ty =
  match resolve t with
  | Arrow (a, b) -> Arrow (map_leaves f a, map_leaves f b)
  | Con (name, args) -> Con (name, List.map (map_leaves f) args)
  | leaf -> f leaf

let generalise (level : int) : ty -> ty =
  map_leaves (function Meta { contents = Unbound u } when u.level > level -> Generic u.id | t -> t)

let instantiate (level : int) (scheme : ty) : ty =
  let chosen = ref [] in
  let choose id =
    match List.assoc_opt id !chosen with
    | Some t -> t
    | None -> let t = fresh level in chosen := (id, t) :: !chosen; t
  in
  map_leaves (function Generic id -> choose id | t -> t) scheme

let rec infer (env : ty Env.t) (level : int) (term : term) : ty =
  match term with
  | Lit _ -> Con ("int", [])
  | Var x -> instantiate level (Env.find x env)
  | Fun (x, body) -> let t = fresh level in Arrow (t, infer (Env.add x t env) level body)
  | App (f, argument) ->
    let tf = infer env level f in
    let result = fresh level in
    unify tf (Arrow (infer env level argument, result));
    result
  | Let (x, bound, body) -> infer (Env.add x (generalise level (infer env (level + 1) bound)) env) level body

let builtins =
  let a = Generic (-1) and b = Generic (-2) and ( @-> ) x y = Arrow (x, y) in
  let list t = Con ("list", [ t ]) and pair = Con ("pair", [ a; b ]) in
  Env.of_list
    [ ("nil", list a); ("cons", a @-> list a @-> list a); ("pair", a @-> b @-> pair); ("first", pair @-> a);
      ("map", (a @-> b) @-> list a @-> list b); ("const", a @-> b @-> a) ]

let rec random (scope : string list) (depth : int) : term =
  let name = "x" ^ string_of_int depth in
  match if depth = 0 then 0 else 1 + Random.int 8 with
  | 0 -> if Random.int 8 = 0 then Lit depth else Var (List.nth scope (Random.int (List.length scope)))
  | 1 | 2 -> Fun (name, random (name :: scope) (depth - 1))
  | 3 | 4 | 5 -> let bound = random scope (depth - 1) in Let (name, bound, random (name :: scope) (depth - 1))
  | 6 | 7 -> let left = random scope (depth - 1) in App (App (Var "pair", left), random scope (depth - 1))
  | _ -> App (Var (if Random.int 10 = 0 then "map" else "cons"), random scope (depth - 1))

let rec size (t : ty) : int =
  match resolve t with
  | Arrow (a, b) -> 1 + size a + size b
  | Con (_, args) -> List.fold_left (fun n t -> n + size t) 1 args
  | Meta _ | Generic _ -> 1

let () =
  Scanf.scanf " %d %d %d %d" @@ fun seed count depth rounds ->
  Random.init seed;
  let terms = List.init count (fun _ -> random (List.map fst (Env.bindings builtins)) depth) in
  let nodes = ref 0 and clashes = ref 0 in
  for _ = 1 to rounds do
    List.iter (fun term -> try nodes := !nodes + size (infer builtins 0 term) with Clash -> incr clashes) terms
  done;
  Printf.printf "%d type nodes, %d clashes, %d variables\n" !nodes !clashes !counter
