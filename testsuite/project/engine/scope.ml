(** What the names of columns and tables mean at one place in a query. *)

type column = { table : string option; name : string }

type t = {
  catalogue : Catalogue.t;
  definitions : (string * (Plan.t * string list)) list;  (** Those of [WITH]. *)
  columns : column list;
  enclosing : link option;
}

(** From a subquery to the query around it. *)
and link = { scope : t; current : Row.t ref; mutable is_used : bool }

let create catalogue = { catalogue; definitions = []; columns = []; enclosing = None }
let columns_of table names = List.map (fun name -> { table; name }) names

let is_in table column =
  match (table, column.table) with
  | None, _ -> true
  | Some wanted, Some own -> same_name wanted own
  | Some _, None -> false

let position scope table name =
  match List.positions (fun it -> is_in table it && same_name name it.name) scope.columns with
  | [] -> None
  | [ position ] -> Some position
  | _ -> refuse "more than one table has a column `%s`" name

(** Each subquery on the way out depends on its row, since it must run again when that changes. *)
let rec find_outside scope table name : Plan.expr option =
  Option.bind scope.enclosing (fun link ->
      let found =
        match position link.scope table name with
        | Some position -> Some (Plan.Outer (link.current, position))
        | None -> find_outside link.scope table name
      in
      if Option.is_some found then link.is_used <- true;
      found)

let find scope table name : Plan.expr =
  match position scope table name with
  | Some position -> Column position
  | None -> (
      match find_outside scope table name with
      | Some outer -> outer
      | None ->
          let candidates = List.filter (is_in table) scope.columns in
          Catalogue.unknown "column" name (List.map (fun it -> it.name) candidates))

(** The scope of a subquery, and its link to this one. *)
let enter scope =
  let link = { scope; current = ref [||]; is_used = false } in
  ({ scope with columns = []; enclosing = Some link }, link)
