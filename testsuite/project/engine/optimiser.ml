(** Folds constants, moves each test as near to its table as it can go, and finds the equalities
    that let a join use a hash table. *)

open Plan
module Positions = Set.Make (Int)

let rec fold expr =
  let expr = map_parts fold expr in
  let values = List.filter_map (function Constant it -> Some it | _ -> None) (parts expr) in
  (* A failure must wait, since no row may ever get here. *)
  try
    match (expr, values) with
    | Binary (operator, _, _), [ left; right ] -> Constant (Value.apply operator left right)
    | Apply (_, body, arguments), _ when List.compare_lengths arguments values = 0 ->
        Constant (body values)
    | _ -> expr
  with Refused _ -> expr

let rec conjuncts = function
  | Binary (`And, left, right) -> conjuncts left @ conjuncts right
  | Constant (Bool true) -> []
  | test -> [ test ]

(** The columns that [expr] reads, unless a subquery reads them for it. *)
let rec columns = function
  | Column position -> Some (Positions.singleton position)
  | Subquery { current = Some _; _ } -> None
  | expr ->
      let add all part = Option.bind all (fun all -> Option.map (Positions.union all) (columns part)) in
      List.fold_left add (Some Positions.empty) (parts expr)

let side ~boundary expr =
  match columns expr with
  | Some read when Positions.for_all (fun it -> it < boundary) read -> `Left
  | Some read when Positions.for_all (fun it -> it >= boundary) read -> `Right
  | _ -> `Both

let rec shift amount = function
  | Column position -> Column (position + amount)
  | expr -> map_parts (shift amount) expr

let rec filter tests input =
  match (tests, input) with
  | [], _ -> input
  | _, Filter (earlier, input) -> filter (earlier @ tests) input
  | _, Sort (order, input) -> Sort (order, filter tests input)
  | _, Join ({ kind = Inner; _ } as it) -> join { it with tests = it.tests @ tests }
  | _, Join ({ kind = Left; left; _ } as it) -> (
      let early, late = List.partition (fun test -> side ~boundary:(width left) test = `Left) tests in
      let joined = Join { it with left = filter early left } in
      match late with [] -> joined | _ -> Filter (late, joined))
  | _ -> Filter (tests, input)

and join whole =
  let boundary = width whole.left in
  let side = side ~boundary and on_right = shift (-boundary) in
  let place it test =
    match (side test, test) with
    | `Left, _ when it.kind = Inner -> { it with left = filter [ test ] it.left }
    | `Right, _ -> { it with right = filter [ on_right test ] it.right }
    | `Both, Binary (`Equal, first, second) when side first = `Left && side second = `Right ->
        { it with keys = it.keys @ [ (first, on_right second) ] }
    | `Both, Binary (`Equal, first, second) when side first = `Right && side second = `Left ->
        { it with keys = it.keys @ [ (second, on_right first) ] }
    | _ -> { it with tests = it.tests @ [ test ] }
  in
  Join (List.fold_left place { whole with tests = [] } whole.tests)

let simple_tests = List.concat_map (fun test -> conjuncts (fold test))

let rec plan = function
  | (Scan _ | Values _) as leaf -> leaf
  | Series (first, last) -> Series (fold first, fold last)
  | Filter (tests, input) -> filter (simple_tests tests) (plan input)
  | Project (columns, input) -> Project (List.map fold columns, plan input)
  | Join it -> join { it with left = plan it.left; right = plan it.right; tests = simple_tests it.tests }
  | Group (keys, calls, input) -> Group (List.map fold keys, calls, plan input)
  | Window (call, partition, order, input) -> Window (call, partition, order, plan input)
  | Sort (order, input) -> Sort (order, plan input)
  | Distinct input -> Distinct (plan input)
  | Slice (offset, limit, input) -> Slice (offset, limit, plan input)
  | Combine (how, first, second) -> Combine (how, plan first, plan second)
  | Recursion it -> Recursion { it with first = plan it.first; step = plan it.step }
