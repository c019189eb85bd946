type kind = Integer | Real | Text | Boolean | Date
type literal = Null | Int of int | Float of float | String of string | Bool of bool
type arithmetic = [ `Add | `Subtract | `Multiply | `Divide | `Remainder ]
type comparison = [ `Equal | `Unequal | `Less | `At_most | `Greater | `At_least ]
type operator = [ arithmetic | comparison | `And | `Or | `Concatenate | `Like ]
type direction = Ascending | Descending
type join = Inner | Left
type combination = Union_all | Union | Intersect | Except

type expr =
  | Literal of literal
  | Column of string option * string
  | Not of expr
  | Is_null of expr
  | Binary of operator * expr * expr
  | Case of (expr * expr) list * expr
  | Cast of expr * kind
  | Among of expr * expr list
  | Call of call
  | Over of call * window
  | Scalar of query
  | Exists of query
  | In of expr * query

(** A star gives no arguments. *)
and call = { name : string; is_distinct : bool; arguments : expr list }

and window = { partition : expr list; sequence : ordering }
and ordering = (expr * direction) list
and item = All of string option | Item of expr * string option

and source =
  | Table of string
  | File of string
  | Series of expr * expr
  | Subquery of query
  | Named of source * string
  | Join of join * source * source * expr option

and select = {
  distinct : bool;
  items : item list;
  from : source option;
  where : expr option;
  group : expr list;
  having : expr option;
}

and body = Select of select | Values of expr list list | Combine of combination * body * body

and query = {
  definitions : definition list;
  body : body;
  order : ordering;
  limit : int option;
  offset : int;
}

and definition = { label : string; is_recursive : bool; names : string list; query : query }

type statement =
  | Query of query
  | Explain of query
  | Describe of source
  | Create of string * (string * kind) list
  | Create_as of string * query
  | Insert of string * query
  | Update of string * (string * expr) list * expr option
  | Delete of string * expr option
  | Drop of string
  | Set_format of string
