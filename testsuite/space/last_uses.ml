(* A large value dies with its last use, whatever its scope. *)
let n = Sys.opaque_identity 20_000
let live_words () = Gc.full_major (); (Gc.stat ()).live_words
let at_start = live_words ()

(* Whatever a shape could leak takes at least 2n words. *)
let probe name = Printf.printf "%s: %s\n" name (if live_words () - at_start < n then "freed" else "kept")

let[@inline never] large () = Array.make (2 * n) 1
let[@inline never] use a = Printf.printf "%d\n" (Array.length a)

let () = let a = large () in probe "before its use"; use a; probe "after its use"

let () =
  let memo = large () in
  let rec go k = if k < 2 then memo.(k) else go (k - 1) + go (k / 2) in
  Printf.printf "%d\n" (go 10);
  probe "captured by a local function"

let () = let a = large () in List.iter (fun i -> a.(i) <- 2) [ 1; 2 ]; use a
let () = List.iter (fun _ -> probe "captured in an earlier phrase") [ 1 ]

let[@inline never] maker () =
  let a = large () in
  let length = Array.length a and first () = a.(0) in
  let start = first () + first () in
  fun x -> x + length + start
let () = let f = maker () in probe "beside a closure that outlives its maker"; Printf.printf "%d\n" (f 1)

exception Carries of int array
let[@inline never] fail () = if n > 0 then raise (Carries (large ()))
let () = (try fail () with Carries a -> use a; probe "in its handler"); probe "after its handler"

let[@inline never] check a = if a.(0) = 1 then raise Exit
let () = let a = large () in try check a; use a with Exit -> probe "needed only if nothing is raised"

let () =
  let a = large () in
  let length = Sys.opaque_identity (lazy (Array.length a)) in
  ignore (Lazy.force length);
  probe "captured by a forced value";
  Printf.printf "%d\n" (Lazy.force length)

let rec descend k a = if k = 0 then (probe "in the frames of callers"; 0) else
  let x = a.(k) in
  let below = descend (k - 1) (large ()) in
  if below < 0 then descend 0 [||] else x + below
let () = Printf.printf "%d\n" (descend 5 (large ()))

let () = for i = 1 to 2 do probe "from the last round"; use (large ()) done

let () =
  let rows = Array.make 4 [||] in
  let[@inline never] fill i = rows.(i) <- large () in
  for i = 0 to 3 do fill i done;
  use rows.(Sys.opaque_identity 2)
let () =
  let rows = Array.make 4 [| 0 |] in
  probe "in a small table of an earlier phrase";
  use rows.(Sys.opaque_identity 2)

let[@inline never] slots k =
  let pair = [| large (); [||] |] in
  use pair.(k);
  probe "in a local array"
let () = slots 0; slots 1

type parcel = { mutable id : int; load : int array }
let[@inline never] unpack parcel =
  let id = parcel.id in
  probe "beside a field that was read";
  if n > 0 then Printf.printf "%d\n" id
let () = unpack { id = 1; load = large () }

let cache = Hashtbl.create 16
let () =
  for i = 1 to 200 do
    Hashtbl.replace cache i (Array.make (n / 50) i);
    Hashtbl.remove cache (i - 5)
  done;
  probe "evicted from a cache";
  Printf.printf "%d\n" (Hashtbl.length cache)

let current = ref (large ())
let () = use !current; current := [||]; probe "overwritten in a global"; use !current
