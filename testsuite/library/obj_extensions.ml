(* Exceptions and extension constructors through Obj, as generic printers take them apart. *)
module Slot = Obj.Extension_constructor
type event = ..
type event += Tick | Key of char * float | Moved of { mutable x : int; trail : (int * int) list }
exception Call of (int -> int)

let rec dump o =
  if Obj.is_int o then string_of_int (Obj.obj o)
  else if Obj.tag o = Obj.double_tag then string_of_float (Obj.obj o)
  else if Obj.tag o = Obj.string_tag then Obj.obj o
  else if Obj.tag o = Obj.object_tag then dump (Obj.field o 0)
  else "(" ^ String.concat " " (List.init (Obj.size o) (fun i -> dump (Obj.field o i))) ^ ")"

let fresh () =
  let exception Local of int in
  (Local 1, [%extension_constructor Local])

let () =
  let n = int_of_string "3" in
  List.iter (fun e -> print_endline (dump (Obj.repr e))) [ Tick; Key ('k', 0.5); Moved { x = n; trail = [ (1, 2) ] } ];
  print_endline (dump (Obj.repr (Not_found, Stack_overflow, Match_failure ("m", 1, n), fst (fresh ()))));
  print_endline (Printexc.to_string (fst (fresh ())));
  Printf.printf "%d\n" ((Obj.obj (Obj.field (Obj.repr (Call (fun x -> x + n))) 1) : int -> int) 4);
  let (a, slot_a), (b, slot_b) = (fresh (), fresh ()) in
  List.iter (Printf.printf "%b ")
    [ Slot.of_val Tick == [%extension_constructor Tick]; Slot.of_val (Key ('a', 1.)) == [%extension_constructor Key];
      Slot.of_val a == slot_a; Slot.of_val b == slot_a; Slot.id slot_a = Slot.id slot_b; a = b;
      Obj.field (Obj.repr a) 0 == Obj.repr slot_a; Slot.of_val slot_b == slot_b ];
  Printf.printf "%s %s %d\n" (Slot.name slot_a) (Slot.name (Slot.of_val Exit)) (Slot.id (Slot.of_val Not_found));
  (try ignore (Slot.of_val (1, 2)) with Invalid_argument why -> print_endline why);
  let moved = Moved { x = n; trail = [] } in
  (match (moved, (Obj.obj (Obj.dup (Obj.repr moved)) : event)) with
  | Moved first, Moved second -> first.x <- 9; Printf.printf "%d %d\n" first.x second.x
  | _ -> ());
  let text = String.make n 't' in
  let rec ring = text :: text :: ring in
  List.iter (fun o -> Printf.printf "%d " (Obj.reachable_words o))
    [ Obj.repr n; Obj.repr ring; Obj.repr (Array.make n 0.5, Int64.of_int n); Obj.repr (Hashtbl.of_seq (Seq.return (n, text))) ];
  let bytes = Bytes.make 8 'a' in
  Obj.set_raw_field (Obj.repr bytes) 0 0x6867666564636261n;
  Printf.printf "%s %nx %nd\n" (Bytes.to_string bytes) (Obj.raw_field (Obj.repr (float n)) 0) (Obj.raw_field (Obj.repr (n, n)) 1)
