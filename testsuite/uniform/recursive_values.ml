(* Cycles through values that are uniform. *)
type any = Any : 'a -> any
let rec ring = `Node (1.5, ring)
let rec left = `Pair (right, 1) and right = `Pair (left, 2)
let rec cell = ref (`Next cell)
let rec stream = lazy (`Cons (2.5, stream))
let rec table = [| `Jump (fun () -> table); `Stop |]
let rec even = let calls = ref 0 in fun n -> incr calls; n = 0 || odd (n - 1) and odd n = n <> 0 && (List.hd both) (n - 1) and both = [ even; odd ]
let kept = [ Any even; Any both ]
let () =
  let (`Node (_, `Node (x, _))) = ring and (`Pair (`Pair (back, n), _)) = left and (`Next inner) = !cell and (lazy (`Cons (y, rest))) = stream in
  Printf.printf "%g %d %b %b %g %b %b\n" x n (back == left) (inner == cell) y (rest == stream) (even 10);
  match table.(0) with `Jump f -> Printf.printf "%b %d\n" (f () == table) (List.length kept) | `Stop -> ()
