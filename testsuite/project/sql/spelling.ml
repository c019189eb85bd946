(** The words for parts of the syntax. *)

let operator : Ast.operator -> string = function
  | `Add -> "+"
  | `Subtract -> "-"
  | `Multiply -> "*"
  | `Divide -> "/"
  | `Remainder -> "%"
  | `Equal -> "="
  | `Unequal -> "<>"
  | `Less -> "<"
  | `At_most -> "<="
  | `Greater -> ">"
  | `At_least -> ">="
  | `And -> "AND"
  | `Or -> "OR"
  | `Concatenate -> "||"
  | `Like -> "LIKE"

let kind : Ast.kind -> string = function
  | Integer -> "integer"
  | Real -> "real"
  | Text -> "text"
  | Boolean -> "boolean"
  | Date -> "date"

let combination : Ast.combination -> string = function
  | Union_all -> "Union all"
  | Union -> "Union"
  | Intersect -> "Intersect"
  | Except -> "Except"

(** The heading of a result that has no [AS]. *)
let rec heading : Ast.expr -> string = function
  | Column (_, name) -> name
  | Call { name; _ } | Over ({ name; _ }, _) -> String.lowercase_ascii name
  | Cast (inner, _) -> heading inner
  | _ -> "value"
