open Ast

let parts = function
  | Not inner | Is_null inner | Cast (inner, _) | In (inner, _) -> [ inner ]
  | Binary (_, left, right) -> [ left; right ]
  | Case (cases, default) -> default :: List.concat_map (fun (test, it) -> [ test; it ]) cases
  | Among (value, choices) -> value :: choices
  | Call call -> call.arguments
  | Over (call, window) -> call.arguments @ window.partition @ List.map fst window.sequence
  | Literal _ | Column _ | Scalar _ | Exists _ -> []

(** The distinct parts of [exprs] that [choose] takes, without looking inside those. *)
let collect choose exprs =
  let found = Numbering.create () in
  let rec visit expr =
    match choose expr with
    | Some part -> ignore (Numbering.position found part)
    | None -> List.iter visit (parts expr)
  in
  List.iter visit exprs;
  Numbering.items found

let aggregate_in = function Call call when Aggregate.exists call.name -> Some call | _ -> None
let window_in = function Over (call, window) -> Some (call, window) | _ -> None
let unary name body argument = Plan.Apply (name, (fun all -> body (List.hd all)), [ argument ])
let negation value = Option.fold (Value.truth value) ~none:Value.Null ~some:(fun it -> Bool (not it))

(** [known] gives the expressions that an earlier step of the plan has computed. *)
let rec translate ~known scope expr : Plan.expr =
  let inner = translate ~known scope in
  match (known expr, expr) with
  | Some computed, _ -> computed
  | _, Literal literal -> Constant (Value.of_literal literal)
  | _, Column (table, name) -> Scope.find scope table name
  | _, Not test -> unary "not" negation (inner test)
  | _, Is_null value -> unary "is_null" (fun it -> Bool (it = Null)) (inner value)
  | _, Cast (value, kind) -> unary (Spelling.kind kind) (Value.cast kind) (inner value)
  | _, Binary (operator, left, right) ->
      let left = inner left in
      Binary (operator, left, inner right)
  | _, Case (cases, default) ->
      Case (List.map (fun (test, result) -> (inner test, inner result)) cases, inner default)
  | _, Among (value, choices) ->
      let tests = List.map (fun choice -> Binary (`Equal, value, choice)) choices in
      inner (List.fold_left (fun all it -> Binary (`Or, all, it)) (List.hd tests) (List.tl tests))
  | _, Call { name; _ } when Aggregate.exists name -> refuse "`%s` cannot be used here" name
  | _, Over ({ name; _ }, _) -> refuse "the window of `%s` cannot be used here" name
  | _, Call { name; arguments; _ } ->
      let body = Scalar.find name ~arity:(List.length arguments) in
      Apply (String.lowercase_ascii name, body, List.map inner arguments)
  | _, Scalar inside -> subquery scope `Scalar inside
  | _, Exists inside -> subquery scope `Exists inside
  | _, In (value, inside) -> subquery scope (`Contains (inner value)) inside

and expr scope = translate ~known:(fun _ -> None) scope

and subquery scope use inside : Plan.expr =
  let inner, link = Scope.enter scope in
  let plan, names = query inner inside in
  (match (use, names) with
  | `Exists, _ | _, [ _ ] -> ()
  | _ -> refuse "this subquery must have one column");
  let current = if link.is_used then Some link.current else None in
  Subquery { use; plan = Optimiser.plan plan; current }

and source (scope : Scope.t) = function
  | Table name ->
      let plan, names =
        match List.find_opt (fun (label, _) -> same_name label name) scope.definitions with
        | Some (_, definition) -> definition
        | None ->
            let table = Catalogue.find scope.catalogue name in
            (Plan.Scan (name, table), Table.names table)
      in
      (plan, Scope.columns_of (Some name) names)
  | File path ->
      let table = Catalogue.file scope.catalogue path in
      let name = Filename.remove_extension (Filename.basename path) in
      (Scan (path, table), Scope.columns_of (Some name) (Table.names table))
  | Series (first, last) -> (Series (expr scope first, expr scope last), Scope.columns_of None [ "n" ])
  | Subquery inside ->
      let plan, names = query scope inside in
      (plan, Scope.columns_of None names)
  | Named (inner, name) ->
      let plan, columns = source scope inner in
      (plan, List.map (fun it -> { it with Scope.table = Some name }) columns)
  | Join (kind, left, right, test) ->
      let left, left_columns = source scope left in
      let right, right_columns = source scope right in
      let columns = left_columns @ right_columns in
      let tests = List.map (expr { scope with columns }) (Option.to_list test) in
      (Join { kind; left; right; keys = []; tests }, columns)

and call ~known scope { name; is_distinct; arguments } : Plan.call =
  { name; is_distinct; arguments = List.map (translate ~known scope) arguments }

(** After grouping, only the keys and the aggregates are left. *)
and group (scope : Scope.t) ~keys ~aggregates input =
  let place = function Column (table, name) -> Scope.position scope table name | _ -> None in
  let is_same left right = left = right || (place left <> None && place left = place right) in
  let computed = keys @ List.map (fun it -> Call it) aggregates in
  let known expr =
    match (List.find_index (is_same expr) computed, expr) with
    | Some position, _ -> Some (Plan.Column position)
    | None, Column (_, name) when place expr <> None ->
        refuse "`%s` must be in GROUP BY or in an aggregate" name
    | None, _ -> None
  in
  let column key =
    Option.fold (place key) ~none:{ Scope.table = None; name = "" } ~some:(List.nth scope.columns)
  in
  let calls = List.map (call ~known:(fun _ -> None) scope) aggregates in
  let plan = Plan.Group (List.map (expr scope) keys, calls, input) in
  (plan, { scope with columns = List.map column keys }, known)

and add_window scope (input, known) (function_, window) =
  let translate = translate ~known scope in
  let order = List.map (fun (key, direction) -> (translate key, direction)) window.sequence in
  let partition = List.map translate window.partition in
  let own = Plan.Column (Plan.width input) in
  let known_now expr = if expr = Over (function_, window) then Some own else known expr in
  (Plan.Window (call ~known scope function_, partition, order, input), known_now)

and results (scope : Scope.t) = function
  | Item (expr, alias) -> [ (expr, Option.value alias ~default:(Spelling.heading expr)) ]
  | All table -> (
      match List.filter (Scope.is_in table) scope.columns with
      | [] -> refuse "this `*` stands for no columns"
      | columns -> List.map (fun { Scope.table; name } -> (Column (table, name), name)) columns)

(** In [GROUP BY] and [ORDER BY], a number or a heading stands for that result. *)
and result_at names = function
  | Literal (Int number) when 1 <= number && number <= List.length names -> Some (number - 1)
  | Literal (Int number) -> refuse "there is no result number %d" number
  | Column (None, name) -> List.find_index (same_name name) names
  | _ -> None

and select scope { distinct; items; from; where; group = keys; having } order =
  let plan, columns = Option.fold from ~none:(Plan.Values [ [] ], []) ~some:(source scope) in
  let scope = { scope with columns } in
  let filter known scope test plan =
    Option.fold test ~none:plan ~some:(fun it -> Plan.Filter ([ translate ~known scope it ], plan))
  in
  let plan = filter (fun _ -> None) scope where plan in
  let shown, names = List.split (List.concat_map (results scope) items) in
  let resolve expr = Option.fold (result_at names expr) ~none:expr ~some:(List.nth shown) in
  let order = List.map (fun (key, direction) -> (resolve key, direction)) order in
  let wanted = shown @ List.map fst order in
  let plan, scope, known =
    match (keys, collect aggregate_in (wanted @ Option.to_list having)) with
    | [], [] -> (plan, scope, fun _ -> None)
    | _, aggregates -> group scope ~keys:(List.map resolve keys) ~aggregates plan
  in
  let plan = filter known scope having plan in
  let plan, known = List.fold_left (add_window scope) (plan, known) (collect window_in wanted) in
  let order = List.map (fun (key, direction) -> (translate ~known scope key, direction)) order in
  let plan = match order with [] -> plan | _ -> Sort (order, plan) in
  let plan = Plan.Project (List.map (translate ~known scope) shown, plan) in
  ((if distinct then Plan.Distinct plan else plan), names)

and body scope = function
  | Select it -> select scope it []
  | Values rows ->
      let first = List.hd rows in
      if List.exists (fun row -> List.compare_lengths row first <> 0) rows then
        refuse "the rows of VALUES differ in length";
      let names = List.mapi (fun position _ -> Printf.sprintf "column%d" (position + 1)) first in
      (Values (List.map (List.map (expr scope)) rows), names)
  | Combine (how, first, second) ->
      let first, names = body scope first in
      (Combine (how, first, of_width first (body scope second)), names)

and of_width model (plan, _) =
  if Plan.width plan = Plan.width model then plan
  else refuse "queries that are combined must have as many columns as each other"

and define (scope : Scope.t) { label; is_recursive; names; query = inside } =
  let rename found =
    if names = [] then found
    else if List.compare_lengths names found = 0 then names
    else refuse "`%s` has %s" label (plural (List.length found) "column")
  in
  let add definition = { scope with definitions = (label, definition) :: scope.definitions } in
  match inside.body with
  | Combine (((Union | Union_all) as how), first, step) when is_recursive ->
      let first, found = body scope first in
      let names = rename found in
      let latest = Table.untyped names [] in
      let step = of_width first (body (add (Scan (label, latest), names)) step) in
      add (slice inside (Plan.Recursion { first; latest; step; keeps_all = how = Union_all }), names)
  | _ ->
      let plan, found = query scope inside in
      add (plan, rename found)

and slice { limit; offset; _ } plan =
  if limit = None && offset = 0 then plan else Plan.Slice (offset, limit, plan)

and query scope whole =
  let scope = List.fold_left define scope whole.definitions in
  let plan, names =
    match (whole.body, whole.order) with
    | Select it, order -> select scope it order
    | other, [] -> body scope other
    | other, order ->
        let plan, names = body scope other in
        let key (expr, direction) =
          match result_at names expr with
          | Some position -> (Plan.Column position, direction)
          | None -> refuse "a combined query can be ordered only by its results"
        in
        (Sort (List.map key order, plan), names)
  in
  (slice whole plan, names)
