(** From syntax to plans. Each plan comes with the names of its columns. *)

val query : Scope.t -> Ast.query -> Plan.t * string list
val source : Scope.t -> Ast.source -> Plan.t * Scope.column list
val expr : Scope.t -> Ast.expr -> Plan.expr
