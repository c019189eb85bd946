(* Polymorphism that comes from a field, a match, a pattern, an annotation or a covariant type. *)
type id = { id : 'a. 'a -> 'a; len : 'a. 'a list -> int }
let r = { id = (fun x -> x); len = List.length }
let { id; _ } = { r with len = (fun _ -> 0) }
let () = Printf.printf "%g %d %s\n" (id 1.5) (r.len [ 1.; 2. ]) (fst (r.id ("a", 2.)))
let () = match (fun x -> x), [] with f, l -> Printf.printf "%g %d %d\n" (f 1.5) (f 2) (List.length (1. :: l) + List.length ("" :: l))
let rec even : 'a. 'a list -> ('a -> float) -> float = fun l f -> match l with [] -> 0. | x :: r -> f x +. odd (List.map (fun y -> (y, y)) r) (fun (a, _) -> f a)
and odd : 'b. 'b list -> ('b -> float) -> float = fun l f -> even l f
let () = print_float (even [ 1.; 2.; 3. ] Fun.id); print_newline ()
let l = lazy (print_string "!"; [])
let () = print_int (List.length (1. :: Lazy.force l) + List.length ("" :: Lazy.force l))
let Some (pid, n) = Some ((fun x -> x), 1) [@@warning "-8"]
let () = let Some q = Some (fun x -> x) in print_float (q 1.); print_int (q 2); print_float (pid 2.)
