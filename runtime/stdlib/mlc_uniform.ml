(* A value of any type, stored as OCaml stores it. A cast to this type makes its operand uniform. *)

type t
