(* [@tail_mod_cons] takes no stack: a chain may be longer than the stack has frames. *)
type chain = End | Left of chain * int | Right of int * chain | Maybe of { next : chain option }
let[@tail_mod_cons] rec grow n =
  if n = 0 then End
  else match n mod 4 with
    | 0 -> Left (grow (n - 1), n)
    | 1 -> Right (n, Right (-n, other (n - 1)))
    | 2 -> Maybe { next = Some (grow (n - 1)) }
    | _ -> Right (n, if n mod 8 = 3 then grow (n - 1) else other (n - 1))
and[@tail_mod_cons] other n = if n = 0 then End else if n mod 3 = 0 then grow n else Left (grow (n - 1), 1)
let rec sum total = function
  | End | Maybe { next = None } -> total
  | Left (rest, n) | Right (n, rest) -> sum ((3 * total + n) land 0xffffff) rest
  | Maybe { next = Some rest } -> sum (total + 1) rest
type cells = { mutable item : float; mutable rest : cells option }
let[@tail_mod_cons] rec cells n = if n = 0 then None else Some { item = float n; rest = cells (n - 1) }
let rec total sum = function None -> sum | Some cell -> total (sum +. cell.item) cell.rest
let[@tail_mod_cons] rec until n = if n = 0 then raise Exit else n :: until (n - 1)
let () =
  Printf.printf "%d %.0f\n" (sum 0 (grow 300_000)) (total 0. (cells 300_000));
  try ignore (until 300_000) with Exit -> print_endline "raised"
