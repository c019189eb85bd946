(* Tags, sizes and fields, also of the values that mlc stores in a way of its own. *)
module Numbers = Map.Make (Int)
module Members = Set.Make (Int)
type flat = { mutable x : float; y : float }
type shape = Dot | Line of float | Box of int * string
type event = ..
type event += Tick | Key of char
exception Holds of unit

let rec dump o =
  let tag = Obj.tag o in
  if Obj.is_int o then string_of_int (Obj.obj o)
  else if tag = Obj.double_tag then string_of_float (Obj.obj o)
  else if tag = Obj.string_tag then Printf.sprintf "%S" (Obj.obj o)
  else if tag = Obj.closure_tag then "<fun>"
  else Printf.sprintf "%d:(%s)" tag (String.concat " " (List.init (Obj.size o) (fun i -> dump (Obj.field o i))))
let show v = print_endline (dump (Obj.repr v))
let numbers f values = print_endline (String.concat " " (List.map (fun v -> string_of_int (f v)) values))
let copy (v : 'a) : 'a = Obj.obj (Obj.dup (Obj.repr v))
let number = int_of_string "3"

let () =
  let r = Obj.repr in
  let exception Local in
  numbers Obj.tag
    [ r 1; r 1.5; r "s"; r 1l; r 1L; r 1n; r succ; r (( + ) number); r [||]; r [| 1. |]; r { x = 1.; y = 2. }; r (Box (1, ""));
      r (`A 1); r (object end); r Not_found; r Stack_overflow; r (Failure ""); r (Holds ()); r Local; r Tick; r (Key 'k');
      r (Hashtbl.create 1); r (Numbers.singleton 1 2); r Numbers.empty; r (format_of_string "%d"); r (Str.regexp "a") ];
  numbers Obj.size [ r 1.5; r ""; r "1234567"; r "12345678"; r 1l; r 1L; r [||]; r [| 1.; 2.; 3. |]; r (1, 2, 3, 4); r (lazy (print_newline ())) ];
  show ([ Dot; Line 1.; Box (2, "b") ], { x = 1.; y = 2. }, [| 0.5 |], `A (1, `B), ref 'a');
  show (Numbers.of_list [ (1, "a"); (2, "b"); (3, "c") ], Members.of_list [ 1; 2; 3 ]);
  let rec own = lazy (float (Obj.tag (Obj.repr own))) in
  show own;
  let twin = copy own in
  Printf.printf "%g %b\n" (Lazy.force own) (Lazy.is_val twin);
  show own;
  let counter = object val mutable n = 0 method next = n <- n + 1; n end in
  let other = copy counter in
  ignore counter#next;
  Printf.printf "%d %b\n" other#next (Obj.obj (Obj.field (r counter) 1) = Oo.id other)

let () =
  let text = Bytes.of_string "some longer text" and point = { x = 1.; y = float number } and row = Array.make 2 0.5 in
  let text' = copy text and point' = copy point and row' = copy row in
  Bytes.set text 0 'S';
  Obj.set_field (Obj.repr point) 0 (Obj.repr 7.);
  Obj.set_double_field (Obj.repr row) 1 8.;
  show (text, text', point, point', row, row');
  Printf.printf "%Ld %g %d %d %g\n" (copy 5L) (copy 2.5) (copy succ 1) (Array.length (copy [||])) (Obj.double_field (Obj.repr 4.5) 0);
  show (copy (Numbers.singleton 1 2.));
  let floats = Obj.new_block Obj.double_array_tag 2 and empty = Obj.new_block 3 0 and wide = Obj.new_block 0 1000 in
  List.iteri (Obj.set_double_field floats) [ 1.; 2. ];
  Obj.set_field wide 999 (Obj.repr (string_of_int number));
  Gc.full_major ();
  show (floats, empty, Obj.new_block 7 2, Obj.field wide 999, Obj.with_tag 0 (Obj.repr (Some number)));
  Printf.printf "%d\n" (Bytes.length (Obj.obj (Obj.new_block Obj.string_tag 2)));
  try ignore (Obj.new_block Obj.custom_tag 1) with Invalid_argument message -> print_endline message

(* A list that is built from its head, by writing to tails. *)
let map f items =
  let head = [ Obj.magic 0 ] |> copy in
  let append last item =
    let cell = [ f item ] in
    Obj.set_field (Obj.repr last) 1 (Obj.repr cell);
    cell
  in
  ignore (List.fold_left append head items);
  List.tl head
let () = List.iter (Printf.printf "%g ") (map float [ 1; 2; number ]); print_newline ()

(* A constant is a block like any other. *)
let () =
  let pair = Sys.opaque_identity (1, "one") in
  Obj.set_field (Obj.repr pair) 0 (Obj.repr number);
  show pair
