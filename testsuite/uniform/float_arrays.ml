(* A float array is the same array to typed code and to code that is compiled once for all types. *)
type any = Any : 'a array * ('a -> string) -> any
type tools = { rev : 'a. 'a array -> 'a array; fill : 'a. int -> 'a -> 'a array; pair : 'a. 'a -> 'a -> 'a array }
let show (Any (a, f)) = print_endline (String.concat " " (Array.to_list (Array.map f a)))
let swap (Any (a, _)) = let x = a.(0) in a.(0) <- a.(1); a.(1) <- x
let tools = { rev = (fun a -> let n = Array.length a in Array.init n (fun i -> a.(n - 1 - i))); fill = Array.make; pair = (fun a b -> [| a; b |]) }
let floats = [| 1.5; 2.5; 3.5 |] and ints = [| 1; 2; 3 |] and pairs = [| (1, 0.5); (2, 1.5) |]
let all = [ Any (floats, string_of_float); Any (ints, string_of_int); Any (pairs, fun (a, b) -> string_of_float (float a +. b)) ]
let () =
  List.iter swap all; List.iter show all;
  floats.(2) <- floats.(0) +. floats.(1);
  let back = tools.rev floats and same = tools.fill 3 0.25 and two = tools.pair 1. 2. in
  Array.blit back 0 same 1 2;
  Printf.printf "%g %g %g %b %b\n" back.(0) same.(2) two.(1) (two = [| 1.; 2. |]) (tools.rev [||] = ([||] : float array));
  Printf.printf "%d %d %d\n" (Hashtbl.hash back) (Hashtbl.hash (tools.rev ints)) (compare back same);
  (match two with [| a; b |] -> Printf.printf "%g\n" (a +. b) | _ -> ());
  List.iter (fun (Any (a, f)) -> let c = Array.append (Array.copy a) (Array.sub a 0 1) in Array.stable_sort compare c; show (Any (c, f))) all;
  List.iter (fun (Any (a, f)) -> let d = Dynarray.of_array a in Dynarray.add_last d a.(0); show (Any (Dynarray.to_array d, f))) all
type store = { keep : 'a. 'a Dynarray.t -> 'a -> unit }
let () =
  let d = Dynarray.create () and s = { keep = Dynarray.add_last } in
  s.keep d 1.; Dynarray.add_last d 2.; s.keep d 3.;
  Printf.printf "%g %b\n" (Dynarray.fold_left ( +. ) 0. d) (Dynarray.to_array d = [| 1.; 2.; 3. |])
