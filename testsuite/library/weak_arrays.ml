(* Weak arrays at every kind of type, and the lifetimes of what they hold. *)
let attempt f = try f () with Invalid_argument text -> print_endline text
let number n = Sys.opaque_identity n

type shape = Dot | Line of int | Box of float * float
type wrapped = Wrapped of float [@@unboxed]

let[@inline never] fill array make = for i = 0 to Weak.length array - 1 do Weak.set array i (Some (make i)) done

let survivors name make show =
  let array = Weak.create 4 in
  fill array make;
  let kept = make (number 7) in
  Weak.set array 1 (Some kept);
  Gc.full_major ();
  let text i = match Weak.get array i with Some value -> show value | None -> "-" in
  Printf.printf "%s: %s\n" name (String.concat " " (List.init 4 text));
  (match Weak.get array 1 with Some value -> assert (value == kept) | None -> assert false);
  Printf.printf "copy: %s\n" (show (Option.get (Weak.get_copy array 1)));
  ignore (Sys.opaque_identity kept)

let () =
  survivors "int" (fun i -> i * 5000) string_of_int;
  survivors "char" (fun i -> Char.chr (65 + i)) Char.escaped;
  survivors "unit" ignore (fun () -> "()");
  survivors "pair" (fun i -> (i, float i)) (fun (i, x) -> Printf.sprintf "%d,%g" i x);
  survivors "option" (fun i -> if i = 0 then None else Some i) (function None -> "None" | Some i -> string_of_int i);
  survivors "list" (fun i -> List.init i Fun.id) (fun l -> string_of_int (List.length l));
  survivors "string" string_of_int Fun.id;
  survivors "floats" (fun i -> Array.make 2 (float i)) (fun a -> string_of_float a.(1));
  survivors "large" (fun i -> Array.make 10_000 (ref i)) (fun a -> string_of_int !(a.(9_999)));
  survivors "closure" (fun i -> let r = ref i in fun () -> !r) (fun f -> string_of_int (f ()));
  survivors "exception" (fun i -> Failure (string_of_int i)) Printexc.to_string;
  survivors "tag" (fun i -> if i = 0 then `None else `Some i) (function `None -> "none" | `Some i -> string_of_int i);
  survivors "shape"
    (function 0 -> Dot | 2 -> Line (number 2) | i -> Box (float i, 1.))
    (function Dot -> "dot" | Line i -> string_of_int i | Box (x, _) -> string_of_float x)

(* A structure's values live on, whether or not they are used again. *)
let watch = Weak.create 3
let never_used_again = ref (number 1)
let holder = ref None
let dropped = ref (Some (ref (number 3)))
let ratio = float (number 3) /. 2.
let wrapped = Wrapped (ratio +. 1.)

let () =
  Weak.set watch 0 (Some never_used_again);
  holder := Some (ref (number 2));
  Weak.set watch 1 !holder;
  Weak.set watch 2 !dropped;
  dropped := None

let () =
  let ratios = Weak.create 1 and wrappers = Weak.create 1 in
  Weak.set ratios 0 (Some ratio);
  Weak.set wrappers 0 (Some wrapped);
  Gc.compact ();
  Printf.printf "%b %b %b\n" (Weak.check watch 0) (Weak.check watch 1) (Weak.check watch 2);
  Printf.printf "%b %b\n" (Weak.get ratios 0 = Some 1.5) (Weak.get wrappers 0 = Some (Wrapped 2.5))

let () =
  let items = Array.init 5 (fun i -> (i, i)) and source = Weak.create 5 and target = Weak.create 6 in
  Array.iteri (fun i item -> Weak.set source i (Some item)) items;
  Weak.fill target 0 6 (Some items.(4));
  Weak.blit source 0 target 1 3;
  Weak.blit target 1 target 2 3;
  Weak.fill target 5 1 None;
  for i = 0 to 5 do print_int (match Weak.get target i with Some (n, _) -> n | None -> 9) done;
  print_newline ();
  attempt (fun () -> ignore (Weak.create (-1)));
  attempt (fun () -> Weak.set source 5 None);
  attempt (fun () -> ignore (Weak.get source (-1)));
  attempt (fun () -> ignore (Weak.get_copy source 5));
  attempt (fun () -> ignore (Weak.check source 5));
  attempt (fun () -> Weak.fill source 3 3 None);
  attempt (fun () -> Weak.blit source 0 target 2 5);
  ignore (Sys.opaque_identity items)

(* Hash-consing. *)
type term = { id : int; node : node }
and node = Leaf of int | Pair of term * term

module Terms = Weak.Make (struct
  type t = term
  let equal a b = match (a.node, b.node) with
    | Leaf m, Leaf n -> m = n
    | Pair (a, b), Pair (c, d) -> a == c && b == d
    | _ -> false
  let hash t = match t.node with Leaf n -> n mod 50 | Pair (a, b) -> (a.id * 19) + b.id
end)

let terms = Terms.create 1
let next = ref 0
let make node = incr next; Terms.merge terms { id = !next; node }
let rec tree low high = if low = high then make (Leaf low) else make (Pair (tree low ((low + high) / 2), tree (((low + high) / 2) + 1) high))
let kept = tree 0 99

let () =
  for round = 1 to 20 do ignore (tree (100 * round) ((100 * round) + 300)) done;
  Gc.full_major ();
  Printf.printf "%d %b\n" (Terms.count terms) (tree 0 99 == kept);
  Printf.printf "%d\n" (Terms.fold (fun t sum -> match t.node with Leaf n -> sum + n | _ -> sum) terms 0);
  let twin = { id = 0; node = Leaf (number 5) } in
  Terms.add terms twin;
  Printf.printf "%d " (List.length (Terms.find_all terms twin));
  Terms.remove terms twin;
  Printf.printf "%b " (Terms.mem terms twin);
  Terms.remove terms twin;
  Printf.printf "%b\n" (Terms.find_opt terms twin = None);
  Terms.clear terms;
  try ignore (Terms.find terms kept) with Not_found -> print_endline "cleared"
