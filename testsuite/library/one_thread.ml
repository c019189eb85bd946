(* Locks and domains, in a program that has one thread. *)
let does name f = Printf.printf "%s: %s\n" name (try f (); "done" with e -> Printexc.to_string e)

let () =
  let mutex = Mutex.create () and condition = Condition.create () in
  let hash = Hashtbl.hash mutex in
  does "unlock" (fun () -> Mutex.unlock mutex);
  does "wait" (fun () -> Condition.wait condition mutex);
  Mutex.protect mutex (fun () ->
      Printf.printf "%b %b\n" (Mutex.try_lock mutex) (hash = Hashtbl.hash mutex);
      does "again" (fun () -> Mutex.lock mutex));
  does "raises" (fun () -> Mutex.protect mutex (fun () -> raise Exit));
  Condition.signal condition;
  Condition.broadcast condition;
  Printf.printf "%b %b\n" (mutex = Mutex.create ()) (condition = Condition.create ());
  Printf.printf "%b\n" (Mutex.try_lock mutex)

let () =
  let open Semaphore in
  let counting = Counting.make 1 and binary = Binary.make true in
  Counting.acquire counting;
  Printf.printf "%b\n" (Counting.try_acquire counting);
  Counting.release counting;
  Counting.release counting;
  Binary.release binary;
  Binary.acquire binary;
  Printf.printf "%d %b\n" (Counting.get_value counting) (Binary.try_acquire binary);
  does "negative" (fun () -> ignore (Counting.make (-1)));
  does "overflow" (fun () -> Counting.release (Counting.make max_int))

let () =
  let open Domain in
  let key = DLS.new_key ~split_from_parent:Fun.id (fun () -> print_endline "made"; 1.5) in
  print_endline "not yet";
  DLS.set key (DLS.get key +. DLS.get key);
  before_first_spawn (fun () -> print_endline "never");
  cpu_relax ();
  Printf.printf "%g %d %d %b %b\n" (DLS.get key) (self () :> int) (self_index ()) (is_main_domain ())
    (recommended_domain_count () >= 1);
  at_exit (fun () -> print_endline "domain, first");
  Stdlib.at_exit (fun () -> print_endline "program");
  at_exit (fun () -> print_endline "domain, second")

let () =
  let key = Format.synchronized_formatter_of_out_channel stdout in
  Format.fprintf (Domain.DLS.get key) "@[<v>held@,back@]";
  print_endline "before";
  Format.fprintf (Domain.DLS.get key) "@."
