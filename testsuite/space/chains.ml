(* A consumer keeps none of the chain that it has passed. Each probe runs near the end of one. *)
let n = Sys.opaque_identity 20_000
let live_words () = Gc.full_major (); (Gc.stat ()).live_words
let at_start = live_words ()

(* Whatever a shape could leak takes at least 2n words. *)
let probe name = Printf.printf "%s: %s\n" name (if live_words () - at_start < n then "freed" else "kept")

type stream = cell Lazy.t and cell = Nil | Cons of int * stream
let rec range i = lazy (if i > n then Nil else Cons (i, range (i + 1)))
let rec sum name total s =
  match Lazy.force s with
  | Nil -> total
  | Cons (x, rest) -> if x = n then probe name; sum name (total + x) rest
let show total = Printf.printf "%d\n" total

let () = show (sum "stream" 0 (range 0))

let () =
  let rec map f s = lazy (match Lazy.force s with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)) in
  show (sum "mapped stream" 0 (map succ (range 0)))

let () =
  let s = range 0 in
  show (try sum "under a handler" 0 s with Not_found -> 0)

let[@inline never] run job = let result = job () in print_string "ran "; result
let () = let s = range 0 in show (run (fun () -> sum "captured by a job" 0 s))
let () = let s = range 0 in show (Fun.protect ~finally:print_newline (fun () -> sum "protected" 0 s))
let () = let s = range 0 in show (Lazy.force (lazy (sum "captured by a lazy value" 0 s)))

let () =
  let s = range 0 in
  let rec later k = if k = 0 then sum "captured by a recursion" 0 s else later (k - 1) + 1 in
  show (later (Sys.opaque_identity 3))

let () =
  let[@inline never] both () = (range 0, string_of_int n) in
  let s, text = both () in
  let text = Sys.opaque_identity text in
  if sum "half of a result" 0 s > 0 then print_endline text

let () =
  let cursor = ref (range 0) and total = ref 0 and more = ref true in
  while !more do
    match Lazy.force !cursor with
    | Nil -> more := false
    | Cons (x, rest) -> if x = n then probe "loop at the top level"; total := !total + x; cursor := rest
  done;
  show !total

(* Each level saves a stream, and consumes it on the way back. *)
let rec levels k = if k = 0 then 0 else
  let s = range 0 in
  let below = levels (k - 1) in
  sum "saved by a recursion" below s
let () = show (levels (Sys.opaque_identity 2))

let rec ping s a b c d e f g = match Lazy.force s with
  | Nil -> a + b + c + d + e + f + g
  | Cons (x, rest) -> if x = n then probe "many arguments"; pong (a + x) b c d e f g rest
and pong a b c d e f g s = if a < 0 then pong 0 b c d e f g s else ping s b c d e f g a
let () = show (pong 0 0 0 0 0 0 0 (range 0))

let () =
  let numbers = Seq.memoize (Seq.take (n + 1) (Seq.ints 0)) in
  show (Seq.fold_left (fun total x -> if x = n then probe "Seq.memoize"; total + x) 0 numbers)

let () =
  let queue = Queue.create () and total = ref 0 in
  for i = 1 to n do
    Queue.add i queue;
    if i > 10 then total := !total + Queue.take queue;
    if i = n then probe "queue"
  done;
  show !total

type node = { key : int; mutable next : node option }
let () =
  let last = ref { key = 0; next = None } in
  let append key = let node = { key; next = None } in !last.next <- Some node; last := node in
  for i = 1 to n do append i done;
  probe "appended cells";
  show !last.key

(* The probe does see a chain whose head is still needed. *)
let () = let s = range 0 in let first = sum "needed again" 0 s in show (first + sum "needed no more" 0 s)
