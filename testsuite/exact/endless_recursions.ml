(* Each of these recursions is no tail call, however much it may look like one once optimised. *)
let start = Sys.opaque_identity 1
let check name f = print_endline (name ^ ": " ^ try ignore (f start); "ended" with Stack_overflow -> "overflow")
let log _ = ()
let rec pair n = if n = 0 then (0, 0) else let a, b = pair (n lor 1) in (a, b)
let rec rewrap n = if n = 0 then None else match rewrap (n lor 1) with Some x -> Some (x + 0) | None -> None
let rec logged n = if n = 0 then 0 else let r = logged (n lor 1) in log r; r
let rec cell n = if n = 0 then 0 else let r = ref 0 in r := cell (n lor 1); !r
let rec guarded n = if n = 0 then 0 else try guarded (n lor 1) with Not_found -> 1
let rec second n = if n <= 0 then 1 else second n * second (n - 2)
let rec ping n = if n = 0 then 0 else 1 + pong (n lor 1)
and pong n = if n = 2 then 0 else ping n
let rec truth n = n = 0 || if truth (n lor 1) then true else false
let rec mapped n = if n <> 0 then ignore (Option.map mapped (Some (n lor 1)))
let rec iterated n = if n <> 0 then List.iter iterated [ n lor 1 ]
let rec partial n = if n = 0 then 0 else fst (partial (n lor 1), 1)
let rec dropped n = if n = 0 then 0 else let _ = dropped (n lor 1) in 0
type tree = Leaf | Node of tree * tree
let rec size = function Leaf -> 0 | Node (l, r) -> size l + size r + 1
let rec knot = Node (knot, Leaf)
let () =
  check "pair" pair; check "rewrap" rewrap; check "logged" logged;
  check "cell" cell; check "guarded" guarded; check "second" second; check "ping" ping;
  check "truth" truth; check "cycle" (fun _ -> size knot);
  check "mapped" mapped; check "iterated" iterated; check "partial" partial; check "dropped" dropped
