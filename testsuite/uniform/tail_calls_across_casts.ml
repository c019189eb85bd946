(* Tail calls stay in constant stack where they pass between uniform and specialised code. *)
type step = { go : 'a. 'a -> int -> float }
let next = ref { go = (fun _ _ -> 0.) }
let plain n = if n = 0 then 1.5 else !next.go "any" (n - 1)
let () = next := { go = (fun _ n -> plain n) }
let () = Printf.printf "%g\n" (plain 3_000_000)

let rec ping o n = n = 0 || o#pong (n - 1)
let rec player = lazy (object method pong n = n > 0 && ping (Lazy.force player) (n - 1) end)
let () = Printf.printf "%b\n" (ping (Lazy.force player) 3_000_001)

module type LOOP = sig val run : int -> unit end
let current : (module LOOP) option ref = ref None
let again n = match !current with Some (module L) when n > 0 -> let r = L.run (n - 1) in r | _ -> print_endline "done"
let () = current := Some (module struct let run n = again n end); again 3_000_000

type _ count = Zero : int count | More : int * 'a count -> 'a count
let rec down : type a. a count -> a = function Zero -> 7 | More (0, c) -> down c | More (n, c) -> down (More (n - 1, c))
let () = print_int (down (More (3_000_000, Zero))); print_newline ()
