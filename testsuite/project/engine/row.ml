type t = Value.t array

let equal left right = Array.for_all2 (fun left right -> Value.compare left right = 0) left right
let hash row = Array.fold_left (fun sum value -> (sum * 31) + Value.hash value) 0 row

(** Compares two rows of keys, each column in its own direction. *)
let compare (directions : Ast.direction list) left right =
  let rec from column : Ast.direction list -> int = function
    | [] -> 0
    | direction :: rest -> (
        match (Value.compare left.(column) right.(column), direction) with
        | 0, _ -> from (column + 1) rest
        | order, Ascending -> order
        | order, Descending -> -order)
  in
  from 0 directions

module Map = Hashtbl.Make (struct
  type nonrec t = t

  let equal = equal
  let hash = hash
end)

(** A test that passes each row only the first time that it is given. *)
let first_sight () =
  let seen = Map.create 16 in
  fun row ->
    (not (Map.mem seen row))
    &&
    (Map.add seen row ();
     true)
