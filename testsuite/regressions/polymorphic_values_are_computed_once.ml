type 'a stream = 'a cell Lazy.t
and 'a cell = Nil | Cons of 'a * 'a stream

let rec length (lazy cell) = match cell with Nil -> 0 | Cons (_, rest) -> 1 + length rest
let cons x rest = lazy (Cons (x, rest))
let show n = Printf.printf "%d\n" n
let empty = lazy (print_endline "forced"; Nil)
let ready = Lazy.from_val Nil
let () = show (length (cons 1 empty) + length (cons "a" empty) + length (cons 1.5 empty))
let () = show (length (cons 1 ready) + length (cons (1, "a") ready))
let nothing = print_endline "made"; List.rev []
let counter, none = (Fun.id (ref 0), None)
let choice = if (print_endline "chosen"; true) then fun x -> x else fun x -> x
let () = show (List.length (1 :: nothing) + List.length ("a" :: nothing))
let () = incr counter; show (!counter + Option.value none ~default:1 + String.length (Option.value none ~default:""))
let () = show (choice 1); print_endline (choice "a")

(* A write is seen whichever instance of the type it goes through. *)
type 'a tally = { mutable count : int; items : 'a list }

let tally = { count = 0; items = [] }
let () = tally.count <- 5; show (List.length (1 :: tally.items) + (tally : int tally).count)
