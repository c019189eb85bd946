(* Of OCaml's internal module, only what bindings to C use: the label of a method. *)

type tag

open struct
  external to_tag : int -> tag = "%identity"
end

(* The hash of a polymorphic variant with this name: 31 bits, with a sign. *)
let public_method_label (name : string) : tag =
  let hash = String.fold_left (fun hash letter -> (223 * hash) + Char.code letter) 0 name in
  to_tag ((hash lsl 32) asr 32)
