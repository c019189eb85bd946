(* The old name of Stdlib, which MinCaml's own miniMLRuntime.ml still uses. *)

include Stdlib
