(* Opening this module gives the usual names to the labelled modules. *)

module Array = ArrayLabels
module Bytes = BytesLabels
module List = ListLabels
module String = StringLabels
