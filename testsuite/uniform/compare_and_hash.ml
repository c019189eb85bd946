(* Generic compare and hash give what the specialised ones do. *)
type any = Any : 'a * 'a -> any
type point = { x : float; y : float }
type shape = Dot | Line of point * point | Blank | Named of { name : string; mutable uses : int }
type wrapped = Wrapped of int list [@@unboxed]
exception Failed of int * float
module M = Map.Make (Int)
let table l = Hashtbl.of_seq (List.to_seq l)
let p = { x = 1.; y = 2. }
let cases = [
  Any (1, 2); Any ('b', 'a'); Any (1.5, nan); Any ("abc", "abd"); Any (3l, -3l); Any (-3L, 3L); Any (-5n, -5n);
  Any (p, { p with y = 3. }); Any (Dot, Blank); Any (Blank, Line (p, p)); Any (Named { name = "a"; uses = 1 }, Line (p, p));
  Any ([ 1; 2; 3 ], [ 1; 2 ]); Any (Some (Some ()), Some None); Any ([| 1.; 2. |], [| 1. |]); Any ([| "a" |], [||]);
  Any (`A, `B 1); Any (`B 2, `B 1); Any (`Long_name (1, "x"), `C 0); Any (Wrapped [ 1 ], Wrapped []);
  Any (table [ (1, 2.) ], table [ (1, 2.) ]); Any (M.singleton 1 "a", M.add 2 "b" (M.singleton 1 "a"));
  Any (Lazy.from_val 1, Lazy.from_val 2); Any (List.init 100 float, List.init 101 float) ]
let () =
  List.iter (fun (Any (a, b)) -> Printf.printf "%d %b %b %b %d %d\n" (compare a b) (a = b) (a < b) (a == a) (Hashtbl.hash a) (Hashtbl.hash b)) cases;
  let same (Any (a, b)) = try string_of_bool (a = b) with Invalid_argument why -> why in
  List.iter (fun c -> print_endline (same c)) [ Any (succ, succ); Any (Failed (1, 2.), Failed (1, 2.)); Any (Failed (1, 2.), Not_found); Any ((1, succ), (2, succ)) ];
  let f x = x + List.length cases in
  List.iter (fun (Any (a, b)) -> Printf.printf "%b\n" (a == b)) [ Any (f, f); Any (p, p); Any (ref 1, ref 1) ];
  let long = List.init 1_000_000 Fun.id in
  print_endline (same (Any (long, List.map Fun.id long)));
  let o = object end in
  print_endline (same (Any (o, o)) ^ same (Any (o, object end)))
