(** Runs statements. *)

type outcome = Rows of Table.t | Message of string | Use_format of string

let evaluate scope query =
  let plan, names = Planner.query scope query in
  Table.untyped names (Executor.rows plan)

(** The table called [name], and the way to compute an expression on one of its rows. *)
let target (scope : Scope.t) name =
  let table = Catalogue.find scope.catalogue name in
  let scope = { scope with columns = Scope.columns_of (Some name) (Table.names table) } in
  (table, scope, fun expr -> Executor.expr (Planner.expr scope expr))

let chooser compile = function
  | None -> Fun.const true
  | Some test ->
      let test = compile test in
      fun row -> Value.is_true (test row)

let changed verb count = Message (Printf.sprintf "%s %s" (plural count "row") verb)

let update scope name assignments where =
  let table, scope, compile = target scope name in
  let assignment (column, value) =
    match Scope.find scope None column with
    | Column position -> (position, compile value)
    | _ -> assert false
  in
  let assignments = List.map assignment assignments and is_chosen = chooser compile where in
  let visit count row =
    if is_chosen row then (
      let fresh = Array.copy row in
      List.iter (fun (position, value) -> fresh.(position) <- value row) assignments;
      (count + 1, Table.conform table fresh))
    else (count, row)
  in
  let count, rows = List.fold_left_map visit 0 table.rows in
  table.rows <- rows;
  changed "updated" count

(** A statement that is refused changes nothing. *)
let run catalogue (statement : Ast.statement) =
  let scope = Scope.create catalogue in
  match statement with
  | Query query -> Rows (evaluate scope query)
  | Explain query -> Message (Explain.to_string (fst (Planner.query scope query)))
  | Describe source -> (
      match Planner.source scope source with
      | Scan (_, table), _ -> Rows (Table.summary table)
      | plan, columns ->
          let names = List.map (fun (it : Scope.column) -> it.name) columns in
          Rows (Table.summary (Table.untyped names (Executor.rows plan))))
  | Create (name, columns) ->
      let columns = List.map (fun (name, kind) -> { Table.name; kind = Some kind }) columns in
      Catalogue.add catalogue name { columns; rows = [] };
      changed "stored" 0
  | Create_as (name, query) ->
      let table = evaluate scope query in
      Catalogue.add catalogue name table;
      changed "stored" (List.length table.rows)
  | Insert (name, query) ->
      let table = Catalogue.find catalogue name in
      let rows = List.map (Table.conform table) (evaluate scope query).rows in
      table.rows <- table.rows @ rows;
      changed "inserted" (List.length rows)
  | Update (name, assignments, where) -> update scope name assignments where
  | Delete (name, where) ->
      let table, _, compile = target scope name in
      let gone, kept = List.partition (chooser compile where) table.rows in
      table.rows <- kept;
      changed "deleted" (List.length gone)
  | Drop name ->
      Catalogue.remove catalogue name;
      Message (name ^ " dropped")
  | Set_format name -> Use_format name
