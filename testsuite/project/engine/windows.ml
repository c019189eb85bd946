(** Window functions. Each gets the rows of a partition as runs of peers, which the window's order
    cannot tell apart. It gives one value for each row. *)

type arguments = Value.t list

let number_rows value runs = List.mapi (fun position _ -> value position) (List.concat runs)

(** [value] is given the number of runs and the number of rows before each run. *)
let by_run value runs =
  let visit (count, rows) run =
    let shared = value ~count ~rows run in
    ((count + 1, rows + List.length run), List.map (Fun.const shared) run)
  in
  List.concat (snd (List.fold_left_map visit (0, 0) runs))

let neighbour sign (runs : arguments list list) =
  let rows = Array.of_list (List.concat runs) in
  let value position =
    let distance, default =
      match rows.(position) with
      | [ _ ] -> (1, Value.Null)
      | [ _; Int distance ] -> (distance, Null)
      | [ _; Int distance; default ] -> (distance, default)
      | _ -> refuse "`lag` and `lead` take a value, a distance and a default"
    in
    let other = position + (sign * distance) in
    if other < 0 || other >= Array.length rows then default else List.hd rows.(other)
  in
  number_rows value runs

let tiles (runs : arguments list list) =
  let total = List.length (List.concat runs) in
  match runs with
  | ([ Int count ] :: _) :: _ when count > 0 ->
      number_rows (fun position -> Value.Int (1 + (position * count / total))) runs
  | _ -> refuse "`ntile` takes a positive number"

(** [count( * )] has no argument, and counts every row. *)
let operand : arguments -> Value.t = function [] -> Bool true | value :: _ -> value

let running name ~is_distinct runs =
  let accumulator = Aggregate.start name ~is_distinct in
  let total ~count:_ ~rows:_ run =
    List.iter (fun arguments -> accumulator#add (operand arguments)) run;
    accumulator#result
  in
  by_run total runs

let find ({ name; is_distinct; _ } : Plan.call) : arguments list list -> Value.t list =
  match String.lowercase_ascii name with
  | "row_number" -> number_rows (fun position -> Value.Int (position + 1))
  | "rank" -> by_run (fun ~count:_ ~rows _ -> Value.Int (rows + 1))
  | "dense_rank" -> by_run (fun ~count ~rows:_ _ -> Value.Int (count + 1))
  | "lag" -> neighbour (-1)
  | "lead" -> neighbour 1
  | "ntile" -> tiles
  | _ when Aggregate.exists name -> running name ~is_distinct
  | _ -> refuse "`%s` is not a window function" name
