(* Normalises and evaluates a large logical formula; stresses whole-tree rewrites and walks over the old space. *)

type formula = Atom of int | Truth of bool | Not of formula | And of formula * formula | Or of formula * formula

let rec generate depth seed =
  let next offset = generate (depth - 1) (((seed * 31) + offset) land 0xFFFFF) in
  if depth = 0 then if seed mod 11 = 0 then Truth (seed land 2 = 0) else Atom (seed mod 60)
  else match seed mod 5 with 0 -> Not (And (next 1, next 2)) | 1 | 2 -> And (next 3, next 4) | _ -> Or (next 5, next 6)

let rec push_negations negated = function
  | Atom n -> if negated then Not (Atom n) else Atom n
  | Truth b -> Truth (b <> negated)
  | Not f -> push_negations (not negated) f
  | And (f, g) ->
    let f = push_negations negated f and g = push_negations negated g in
    if negated then Or (f, g) else And (f, g)
  | Or (f, g) ->
    let f = push_negations negated f and g = push_negations negated g in
    if negated then And (f, g) else Or (f, g)

let rec rename step = function
  | Atom n -> Atom ((n + step) mod 60)
  | Truth b -> Truth b
  | Not f -> Not (rename step f)
  | And (f, g) -> And (rename step f, rename step g)
  | Or (f, g) -> Or (rename step f, rename step g)

let rec weight = function
  | Atom n -> n
  | Truth b -> Bool.to_int b
  | Not f -> 1 + weight f
  | And (f, g) | Or (f, g) -> weight f + weight g

let () =
  Scanf.scanf " %d %d" @@ fun depth rounds ->
  let rec repeat n formula =
    Printf.printf "%d\n" (weight formula);
    if n > 0 then repeat (n - 1) (rename n (push_negations (n land 1 = 0) formula))
  in
  repeat rounds (generate depth 7)
