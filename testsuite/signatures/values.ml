let compose f g x = f (g x)
let cache = ref []
let empty = List.rev []
let ( <+> ) (a, b) (c, d) = (a + c, b +. d)
let scale ?(factor = 2) ~offset x = (factor * x) + offset
let log format = Printf.ksprintf print_endline format
let counts : (string, int) Hashtbl.t = Hashtbl.create 8

let long_enough_to_wrap first second third fourth =
  (List.combine first second, Array.map third fourth, Queue.of_seq (List.to_seq first))

external mix : int -> float -> float = "mix"
