(** Rows in memory. A column with no kind takes any value. *)

type column = { name : string; kind : Ast.kind option }
type t = { columns : column list; mutable rows : Row.t list }

let names table = List.map (fun column -> column.name) table.columns
let untyped names rows = { columns = List.map (fun name -> { name; kind = None }) names; rows }

(** [row], with each value cast to the kind of its column. *)
let conform table row =
  if Array.length row <> List.length table.columns then
    refuse "a row has %s, but the table has %s"
      (plural (Array.length row) "value")
      (plural (List.length table.columns) "column");
  let cast { kind; _ } value = Option.fold kind ~none:value ~some:(fun it -> Value.cast it value) in
  Array.map2 cast (Array.of_list table.columns) row

(** The narrowest kind that every field of a column can have. *)
let infer_kind records column =
  let fits kind record = record.(column) = "" || Value.parse kind record.(column) <> None in
  let fits_all kind = List.for_all (fits kind) records in
  List.find fits_all [ Ast.Integer; Real; Boolean; Date; Text ]

let of_csv file =
  let text =
    try In_channel.with_open_bin file In_channel.input_all with Sys_error why -> refuse "%s" why
  in
  match Csv.parse ~name:file text with
  | [] -> refuse "%s has no header" file
  | header :: records ->
      let check number record =
        if Array.length record <> Array.length header then
          refuse "%s: record %d has %s" file (number + 1) (plural (Array.length record) "field")
      in
      List.iteri check records;
      let column position name = { name; kind = Some (infer_kind records position) } in
      let table = { columns = Array.to_list (Array.mapi column header); rows = [] } in
      let value = function "" -> Value.Null | text -> Text text in
      { table with rows = List.map (fun it -> conform table (Array.map value it)) records }

(** One row of figures for each column. *)
let summary table =
  let figures position { name; kind } : Row.t =
    let all = List.map (fun row -> row.(position)) table.rows in
    let known = List.filter (( <> ) Value.Null) all in
    let sorted = List.sort_uniq Value.compare known in
    let first values = Option.value (List.nth_opt values 0) ~default:Value.Null in
    [|
      Text name;
      Text (Option.fold kind ~none:"any" ~some:Spelling.kind);
      Int (List.length all - List.length known);
      Int (List.length sorted);
      first sorted;
      first (List.rev sorted);
    |]
  in
  untyped [ "column"; "type"; "nulls"; "distinct"; "min"; "max" ] (List.mapi figures table.columns)
