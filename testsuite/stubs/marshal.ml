(* Custom blocks in messages, and messages that C makes. *)
type sample
external make : int -> float -> sample = "sample_make"
external total : sample -> float = "sample_total"
external through_malloc : 'a -> 'a = "copy_through_malloc"
external through_block : 'a -> 'a = "copy_through_block"

let attempt f = try f () with Failure why | Invalid_argument why -> print_endline why

let () =
  let sized = make 0 0.5 and cell = ref 1 in
  let message = Marshal.to_string (cell, [ sized; make 1 2.; sized ], cell) [] in
  Printf.printf "%S\n" message;
  let first, samples, last = Marshal.from_string message 0 in
  Gc.compact ();
  List.iter (fun it -> Printf.printf "%g " (total it)) (through_malloc samples);
  Printf.printf "%b %b\n" ((first : int ref) == last) (List.hd samples == List.nth samples 2);
  print_endline (fst (through_block ("short", 1.5)));
  attempt (fun () -> ignore (through_block (String.make 100 'x')));
  attempt (fun () -> ignore (through_malloc succ));
  attempt (fun () -> ignore (Marshal.to_string (make 2 1.) []));
  attempt (fun () -> Marshal.from_string (Marshal.to_string [ make 0 (-1.) ] []) 0)
