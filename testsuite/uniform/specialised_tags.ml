(* Polymorphic variants that stay specialised behave as OCaml's blocks do. *)
let show = Printf.printf "%d "
let sign n = show (compare n 0)

type shape = [ `Dot | `Line of float * float | `Blob | `Group of shape list | `Named of string ]
let shapes : shape list = [ `Line (1., 2.); `Dot; `Group [ `Blob; `Named "x" ]; `Blob; `Line (1., 1.); `Named "a" ]
let () =
  List.iter (fun s -> show (Hashtbl.hash s); show (Hashtbl.hash_param 2 3 s)) (List.sort compare shapes);
  List.iter (fun a -> List.iter (fun b -> sign (compare a b)) shapes) shapes;
  print_newline ()

(* A value keeps its identity when its type grows. *)
let[@inline never] widen (x : [ `A of int | `B ]) = (x :> [ `A of int | `B | `C of float ])
let () =
  let a = `A (Sys.opaque_identity 1) and b = `A (Sys.opaque_identity 1) in
  Printf.printf "%b %b %b %b\n" (widen a == a) (widen a == b) (widen `B == `B) (widen a = b)

(* One tag, with arguments of several types in one class. *)
let[@inline never] pass (_ : [< `V of 'a | `W ] as 'v) (other : 'v) = other
type some = Some_tag : [ `V of 'a | `W ] * ('a -> string) -> some
let () =
  [ Some_tag (pass `W (`V 1.5), string_of_float); Some_tag (`V 2, string_of_int); Some_tag (`V [ 3 ], fun l -> string_of_int (List.hd l)) ]
  |> List.iter (function Some_tag (`V x, text) -> print_string (text x) | _ -> ());
  let length l = List.length (List.rev l) in
  show (length [ `V 1.5; `W ] + length [ `V "a" ] + length [ `V ]);
  print_newline ()

(* Cycles, in values and in types. *)
type chain = { next : [ `Link of chain | `End of int ] }
let rec ring = `Cons (1, `Cons (2, ring))
let rec nth (`Cons (x, rest)) n = if n = 0 then x else nth rest (n - 1)
let rec last c = match c.next with `Link c -> last c | `End n -> n
let () = show (nth ring 7); show (last { next = `Link { next = `End 4 } }); print_newline ()

(* What a tag holds may have a view, be in an exception, or be marshalled. *)
exception Odd of [ `Left | `Right of int ]
let table n = let t = Hashtbl.create 4 in Hashtbl.add t n "x"; `Table t
let () =
  Printf.printf "%b %b " (table 1 = table 1) (table 1 = table 2);
  List.iter (fun e -> print_string (List.nth (String.split_on_char '(' (Printexc.to_string e)) 1)) [ Odd `Left; Odd (`Right 1) ];
  (match Marshal.from_string (Marshal.to_string (`Pair (1, 2.5)) []) 0 with `Pair (a, b) -> Printf.printf " %d %g" a b | _ -> ());
  print_newline ()

(* Functions and tuples that differ in one part keep the others. *)
type 'a fold = { fold : 'r. (float -> 'a -> 'r * float) -> 'r * float }
let[@inline never] measure scale l = (List.length l, scale *. List.hd l)
let[@inline never] spell scale l = (string_of_float scale, List.fold_left ( +. ) 0. l)
let () =
  let f = { fold = (fun k -> k 2. [ 1.5; 4. ]) } in
  let n, x = f.fold measure and s, y = f.fold spell in
  Printf.printf "%d %g %s %g\n" n x s y

(* Methods that share a name need not share a type. *)
let a = object method get = 1.5 method map f = Array.map f [| 1.; 2. |] end
let b = object method get = [ 2 ] method map f = Array.map f [| 3; 4 |] end
let get o = o#get
let () = Printf.printf "%g %d %g %d\n" (get a) (List.hd (get b)) (a#map sqrt).(0) (b#map succ).(1)
