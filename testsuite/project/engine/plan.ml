(** A query whose names have become positions in rows. *)

type expr =
  | Constant of Value.t
  | Column of int
  | Outer of Row.t ref * int  (** A column of the row that an enclosing query is at. *)
  | Binary of Ast.operator * expr * expr
  | Case of (expr * expr) list * expr
  | Apply of string * (Value.t list -> Value.t) * expr list
  | Subquery of subquery

and subquery = {
  use : [ `Scalar | `Exists | `Contains of expr ];
  plan : t;
  current : Row.t ref option;  (** Where it finds our row, if it needs that. *)
}

and call = { name : string; is_distinct : bool; arguments : expr list }
and ordering = (expr * Ast.direction) list

and join = {
  kind : Ast.join;
  left : t;
  right : t;
  keys : (expr * expr) list;  (** Each on its own side's row. They must be equal. *)
  tests : expr list;
}

and t =
  | Scan of string * Table.t
  | Values of expr list list
  | Series of expr * expr
  | Filter of expr list * t
  | Project of expr list * t
  | Join of join
  | Group of expr list * call list * t  (** Gives the keys, and then the aggregates. *)
  | Window of call * expr list * ordering * t  (** Adds a column. *)
  | Sort of ordering * t
  | Distinct of t
  | Slice of int * int option * t
  | Combine of Ast.combination * t * t
  | Recursion of { first : t; latest : Table.t; step : t; keeps_all : bool }

let rec width = function
  | Scan (_, table) -> List.length table.columns
  | Values rows -> List.length (List.hd rows)
  | Series _ -> 1
  | Project (columns, _) -> List.length columns
  | Join { left; right; _ } -> width left + width right
  | Group (keys, calls, _) -> List.length keys + List.length calls
  | Window (_, _, _, input) -> width input + 1
  | Filter (_, input) | Sort (_, input) | Distinct input | Slice (_, _, input) -> width input
  | Combine (_, first, _) | Recursion { first; _ } -> width first

let inputs = function
  | Scan _ | Values _ | Series _ -> []
  | Filter (_, input) | Project (_, input) | Group (_, _, input) | Window (_, _, _, input) -> [ input ]
  | Sort (_, input) | Distinct input | Slice (_, _, input) -> [ input ]
  | Join { left; right; _ } | Combine (_, left, right) -> [ left; right ]
  | Recursion { first; step; _ } -> [ first; step ]

(** The expressions directly inside one, except those of a subquery's plan. *)
let parts = function
  | Binary (_, left, right) -> [ left; right ]
  | Case (cases, default) -> default :: List.concat_map (fun (test, it) -> [ test; it ]) cases
  | Apply (_, _, arguments) -> arguments
  | Subquery { use = `Contains value; _ } -> [ value ]
  | Constant _ | Column _ | Outer _ | Subquery _ -> []

let map_parts change = function
  | Binary (operator, left, right) -> Binary (operator, change left, change right)
  | Case (cases, default) ->
      Case (List.map (fun (test, it) -> (change test, change it)) cases, change default)
  | Apply (name, body, arguments) -> Apply (name, body, List.map change arguments)
  | Subquery ({ use = `Contains value; _ } as it) -> Subquery { it with use = `Contains (change value) }
  | (Constant _ | Column _ | Outer _ | Subquery _) as leaf -> leaf
