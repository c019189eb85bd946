(* Each value is a cycle, built in a different way. Walking round it shows that every link was filled in. *)
type t =
  | End
  | Ref of t ref
  | Lazy of t Lazy.t
  | Array of t array
  | Pair of (int * t)
  | Option of t option
  | Function of (unit -> t)

let rec walk steps value =
  let next weight rest = weight + walk (steps - 1) rest in
  match value with
  | _ when steps = 0 -> 0
  | End | Option None -> 1000
  | Ref cell -> next 1 !cell
  | Lazy (lazy rest) -> next 2 rest
  | Array items -> next 3 items.(0)
  | Pair (n, rest) -> next n rest
  | Option (Some rest) -> next 5 rest
  | Function f -> next 7 (f ())

let show name value = Printf.printf "%s %d\n" name (walk 9 value)
let () = let rec x = Ref r and r = ref x in show "ref after" x
let () = let rec r = ref x and x = Ref r in show "ref before" x
let () = let rec r = ref (Ref r) in show "ref in itself" !r
let () = let rec l = lazy (Lazy l) in show "lazy" (Lazy l)
let () = let rec x = Lazy l and l = lazy (Option (Some x)) in show "lazy after" x
let () = let rec a = [| Array a |] in show "array" (Array a)
let () = let rec a = [| x; End |] and x = Array a in show "array before" x
let () = let rec p = (1, Pair p) in show "pair" (Pair p)
let () = let rec o = Some (Option o) in show "option" (Option o)
let () = let rec p = (1, Option o) and o = Some (Pair p) in show "pair and option" (Option o)
let () = let rec x = let y = Pair (1, x) in let z = Option (Some y) in z in show "local" x
let () = let rec x = Pair (1, if Sys.opaque_identity true then x else End) in show "branch" x
let () = let rec x = let y = x in Pair (1, y) in show "alias" x
let () = let rec f = let y = Function f in fun () -> y in show "stored function" (Function f)

let () =
  let rec x = Function f and f = let calls = ref 0 in fun () -> incr calls; Pair (!calls, x) in
  show "function after" x

let () = let rec x = Pair (n, x) and n = int_of_string "4" in show "computed after" x

let () =
  let outer = ref End in
  let rec x = Ref same and same = Fun.id outer in
  outer := x;
  show "not copied" x
