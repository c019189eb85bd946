(* The library's types give OCaml's bytes, and work as before once they have been read back. *)
module Names = Map.Make (String)
module Numbers = Set.Make (Int)
module Folded = Hashtbl.Make (struct type t = int let equal a b = a mod 100 = b mod 100 let hash a = a mod 100 end)
exception Problem of int * string

let trip (name : string) (value : 'a) : 'a =
  let bytes = Marshal.to_string value [ No_sharing ] in
  Printf.printf "%s: %d %s\n" name (String.length bytes) (Digest.to_hex (Digest.string bytes));
  Marshal.from_string (Marshal.to_string value []) 0

let same a b = Printf.printf "%b %d %b\n" (a = b) (compare a b) (Hashtbl.hash a = Hashtbl.hash b)
let one = int_of_string "1"

let () =
  let table = Hashtbl.create 1 and apart = Hashtbl.create 1 in
  for i = 1 to 100 do Hashtbl.add table (string_of_int (i mod 70)) (float i); Hashtbl.add apart (string_of_int (i mod 70)) (float i) done;
  let copy = trip "table" table in
  same table copy;
  print_endline (string_of_bool (Hashtbl.hash apart = Hashtbl.hash copy));
  Hashtbl.remove copy "1";
  Hashtbl.replace copy "2" 0.5;
  Hashtbl.filter_map_inplace (fun _ x -> if x > 10. && x < 95. then None else Some (x *. 2.)) copy;
  for i = 0 to 200 do Hashtbl.replace copy ("k" ^ string_of_int i) 0. done;
  Hashtbl.iter (fun k x -> if x > 0. then Printf.printf "%s=%g " k x) (trip "changed" (Hashtbl.copy copy));
  Printf.printf "%d %d\n" (Hashtbl.length copy) (Hashtbl.stats copy).num_buckets;
  Hashtbl.reset copy;
  ignore (trip "reset" copy);
  let folded = trip "functor" (Folded.of_seq (Seq.init 50 (fun i -> (i * 7, [ i ])))) in
  print_int (List.hd (Folded.find folded 114)); print_newline ()

let () =
  let names = Names.of_list (List.init 20 (fun i -> (string_of_int i, (i, float i)))) in
  let copy = trip "map" names in
  same names copy;
  Names.iter (fun k (_, x) -> Printf.printf "%s=%g " k x) (Names.remove "3" (Names.add "x" (0, 0.5) copy));
  let numbers = Numbers.of_list (List.init 20 (fun i -> i * i * i)) in
  same numbers (trip "set" numbers);
  let queue = trip "queue" (Queue.of_seq (List.to_seq [ 1L; 2L ])) in
  Queue.add 3L queue;
  Queue.iter (Printf.printf "%Ld ") queue;
  print_int (Stack.pop (trip "stack" (Stack.of_seq (List.to_seq [ 1; 2 ]))));
  let buffer = Buffer.create 4 in
  Buffer.add_string buffer "four";
  let buffer = trip "buffer" buffer in
  Buffer.add_string buffer " and more";
  print_endline (Buffer.contents buffer);
  Buffer.reset buffer;
  print_int (Atomic.get (trip "atomic" (Atomic.make 3)) + Buffer.length buffer); print_newline ()

let () =
  let values = (lazy (one + 1), lazy (float one), lazy [ one ], lazy (lazy (float one))) in
  let a, b, c, d = values in
  ignore (Lazy.force a, Lazy.force b, Lazy.force c, Lazy.force (Lazy.force d));
  let ((a, b, c, d) as copy) = trip "lazy" values in
  same values copy;
  let (lazy (lazy inner)) = d in
  Printf.printf "%d %g %d %g %b\n" (Lazy.force a) (Lazy.force b) (List.hd (Lazy.force c)) inner (Lazy.is_val a);
  try ignore (Marshal.to_string (lazy (print_int one)) []) with Invalid_argument why -> print_endline why

let () =
  let exception Local of float in
  ignore (trip "predefined" [ Not_found; Failure "f"; Stack_overflow; Assert_failure ("a", 1, 2) ]);
  let copies : exn list = Marshal.(from_string (to_string [ Exit; Problem (one, "p"); Local 0.5; Not_found ] []) 0) in
  let describe = function Exit | Problem _ | Local _ | Not_found -> "matched" | other -> Printexc.to_string other in
  List.iter (fun failure -> try raise failure with caught -> print_endline (describe caught)) copies;
  print_endline (String.concat " " (List.map Printexc.exn_slot_name copies));
  print_endline (string_of_bool (List.mem Exit copies))

let () =
  let count = ref 0 and scale = float one *. 2.5 in
  let counter = object val mutable n = one method next = n <- n + 1; n end in
  let functions = [ (fun x -> incr count; x *. scale +. float !count); sqrt; (let l = [ Some 1.; None ] in fun x -> x +. float (List.length l)) ] in
  let copy (value : 'a) : 'a = Marshal.from_string (Marshal.to_string value [ Closures ]) 0 in
  let others, twin, later = copy (functions, counter, lazy (scale *. scale)) in
  Gc.compact ();
  List.iter (fun f -> Printf.printf "%g " (f 4.)) others;
  ignore twin#next;
  Printf.printf "%d %d %b %g\n" twin#next counter#next (Oo.id twin = Oo.id counter) (Lazy.force later);
  try ignore (Marshal.to_string counter []) with Invalid_argument why -> print_endline why

let () =
  ignore (trip "wide" (Array.make 70_000 "", String.make 300 's', Array.make 300 0.5, [ max_int; min_int; -129; 1 lsl 30 ], Nativeint.max_int));
  print_int (List.length (trip "long" (List.init 200_000 Fun.id)));
  let rec nest n inner = if n = 0 then inner else nest (n - 1) (`Pair (inner, n)) in
  ignore (trip "deep" (nest 100_000 `Leaf));
  try ignore (Marshal.to_string max_int [ Compat_32 ]) with Failure why -> print_endline why
