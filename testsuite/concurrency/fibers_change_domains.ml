(* Domains resume one another's fibers: first a few, and then more than there are stacks. *)
type _ Effect.t += Yield : unit Effect.t | Next : int -> int Effect.t

let lock = Mutex.create () and ready : (unit -> unit) Queue.t = Queue.create ()
let unfinished = Atomic.make 0 and total = Atomic.make 0
let later task = Mutex.protect lock (fun () -> Queue.add task ready)

let rec descend depth =
  if depth = 0 then (Effect.perform Yield; Effect.perform (Next 1))
  else
    let text = string_of_int depth in
    let below = descend (depth - 1) in
    below + int_of_string text

let body number =
  match
    for round = 1 to 4 do ignore (Atomic.fetch_and_add total (descend ((number + round) mod 9))) done;
    if number mod 100 = 0 then Gc.major ()
  with
  | () -> ()
  | effect Next n, k -> Effect.Deep.continue k (n + 1)

let start number () =
  match body number with
  | () -> Atomic.decr unfinished
  | effect Yield, k -> later (fun () -> Effect.Deep.continue k ())

let work () =
  while Atomic.get unfinished > 0 do
    match Mutex.protect lock (fun () -> Queue.take_opt ready) with
    | Some task -> task ()
    | None -> Domain.cpu_relax ()
  done

let run count =
  Atomic.set unfinished count;
  for number = 1 to count do later (start number) done;
  let other = Domain.spawn work in
  work ();
  Domain.join other;
  Printf.printf "%d\n" (Atomic.get total)

let () = run 20; run 200
