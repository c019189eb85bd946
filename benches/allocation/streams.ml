(* Sieves primes through nested lazy streams; stresses promotion, since a forced old cell keeps all its successors. *)

type 'a stream = Cons of 'a * 'a stream Lazy.t

let rec from (n : int) : int stream = Cons (n, lazy (from (n + 1)))

let rec filter (keep : 'a -> bool) (Cons (head, tail) : 'a stream) : 'a stream =
  if keep head then Cons (head, lazy (filter keep (Lazy.force tail))) else filter keep (Lazy.force tail)

let rec sieve (Cons (prime, tail) : int stream) : int stream =
  Cons (prime, lazy (sieve (filter (fun n -> n mod prime <> 0) (Lazy.force tail))))

let rec nth (n : int) (Cons (head, tail) : 'a stream) : 'a = if n = 0 then head else nth (n - 1) (Lazy.force tail)
let () = Printf.printf "%d\n" (nth (read_int ()) (sieve (from 2)))
