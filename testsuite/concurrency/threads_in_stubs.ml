(* A stub waits for a thread of its own, which calls ML, while other threads collect. *)
external in_a_thread_of_c : string -> (unit -> string) -> string * string = "in_a_thread_of_c"

let results = Array.make 3 ("", "")

let work index =
  let caller = Thread.id (Thread.self ()) in
  results.(index) <- in_a_thread_of_c ("task " ^ string_of_int index) (fun () ->
      let numbers = List.init 500 (fun n -> string_of_int (n * index)) in
      Gc.compact ();
      Thread.yield ();
      Printf.sprintf "%s %b" (List.nth numbers 499) (Thread.id (Thread.self ()) <> caller))

let () =
  let others = List.map (Thread.create work) [ 1; 2 ] in
  work 0;
  List.iter Thread.join others;
  Array.iter (fun (label, text) -> Printf.printf "%s: %s\n" label text) results
