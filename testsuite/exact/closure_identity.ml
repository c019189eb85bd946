(* Closures that capture something are distinct objects, however alike they are. *)
let add x y = x + y
let counter = ref 0
let listener cell = fun () -> incr cell
let make cell = ignore (Sys.opaque_identity 0); fun () -> incr cell
let apply f x = f x
let closed () = succ
let () =
  let a = make counter and b = make counter in
  Printf.printf "%b %b\n" (a == b) (a == a);
  Printf.printf "%b %b\n" (add 1 == add 1) (listener counter == listener counter);
  Printf.printf "%b %b\n" (apply add 2 == apply add 2) (closed () == closed ());
  let all = List.init 3 (fun _ -> make counter) in
  Printf.printf "%d\n" (List.length (List.filter (( == ) (List.hd all)) all));
  print_endline (try string_of_int (compare (1, a) (1, b)) with Invalid_argument text -> text);
  Printf.printf "%d\n" (compare (1, a) (1, a));
  Printf.printf "%b %b\n" (Bytes.make 0 'a' == Bytes.make 0 'a') (Bytes.copy Bytes.empty == Bytes.empty)
