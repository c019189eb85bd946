(* C calls ML, which collects, raises and calls C again. *)
external apply : ('a -> 'b) -> 'a -> 'b = "apply"
external apply2 : ('a -> 'b -> 'c) -> 'a -> 'b -> 'c = "apply2"
external apply3 : ('a -> 'b -> 'c -> 'd) -> 'a -> 'b -> 'c -> 'd = "apply3"
external apply7 :
  (string -> string -> string -> string -> string -> string -> string -> 'a) -> 'a
  = "apply_to_seven_texts"
external attempt : ('a -> 'b) -> 'a -> ('b, exn) result = "attempt"
external call_named : string -> int -> string option = "call_named"
external map_in_c : (string -> string) -> string array -> string array = "map_in_c"
external holding : (int -> int) -> int -> string * int = "holding"
external send : < .. > -> string -> int = "send"

let rec descend n =
  if n = 0 then (Gc.compact (); 0)
  else
    let own = List.init 3 (fun i -> n + i) in
    let held, below = holding descend (n - 1) in
    below + int_of_string held + List.fold_left ( + ) 0 own

(* Only C calls this, after the top level's last use of the table. *)
let table = Hashtbl.create 8
let () = Hashtbl.add table 1 (String.make 3 'x')
let () = Callback.register "find" (fun key -> Hashtbl.find table key)
let counter = ref 0

let () =
  Printf.printf "%g %s\n" (apply sqrt 16.) (apply2 (fun a b -> a ^ string_of_int b) "n" 1);
  Printf.printf "%d %d\n" (apply3 (fun a b c -> a + b * c) 1 2 3) (apply ( + ) 1 2);
  Printf.printf "%d\n" (apply2 (fun a -> print_string "staged "; fun b -> a - b) 5 3);
  print_endline
    (apply7 (fun a b -> Gc.compact (); fun c d e f g -> String.concat "" [ a; b; c; d; e; f; g ]));
  (match attempt int_of_string "12", attempt int_of_string "x" with
  | Ok n, Error (Failure why) -> Printf.printf "%d %s\n" n why
  | _ -> print_endline "wrong");
  (try apply (fun () -> apply raise Exit) () with Exit -> print_endline "through two stubs");
  Gc.full_major ();
  Printf.printf "%s %b\n" (Option.get (call_named "find" 1)) (call_named "absent" 1 = None);
  (try ignore (call_named "find" 2) with Not_found -> print_endline "Not_found");
  Callback.register "find" string_of_int;
  print_endline (Option.get (call_named "find" 2));
  let before = !counter in
  apply (fun () -> incr counter) ();
  Printf.printf "%d %d\n" before !counter;
  let texts = map_in_c (fun s -> s ^ s) (Array.init 50_000 string_of_int) in
  Printf.printf "%s %d\n" texts.(49_999) (descend 300);
  let box = object (self) val side = 3 method width = side method perimeter = 4 * self#width end in
  List.iter (fun name -> Printf.printf "%d " (send box name)) [ "width"; "perimeter"; "absent" ];
  at_exit (fun () -> print_endline (apply String.uppercase_ascii "end"));
  apply exit 0
