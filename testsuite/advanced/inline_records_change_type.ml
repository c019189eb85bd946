(* An inline record can go back into its constructor at another type, and is still the same record. *)
type ('a, 'b) t = A of { x : 'a; mutable n : int } | B of 'b
let map f = function A r -> r.n <- r.n + 1; A r | B b -> B (f b)
let () = let v = A { x = 1.5; n = 0 } in match map float v, map string_of_float (B 2.) with A r, B s -> Printf.printf "%g %d %s\n" r.x r.n s | _ -> ()
let bumped = function A r -> { r with n = r.n + 10 }.n | B _ -> 0
let () = let v = A { x = 1.5; n = 0 } in ignore (map float v); Printf.printf "%d\n" (bumped v)
type 'a e = .. 
type 'a e += E of 'a | F of { v : 'a; w : float }
let () = match E 1.5, F { v = 2.5; w = 1. } with E a, F r -> Printf.printf " %g %g\n" a (r.v +. r.w) | _ -> ()
