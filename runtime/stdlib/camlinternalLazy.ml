(* What libraries name of OCaml's support for lazy values. *)

type 'a t = 'a lazy_t

exception Undefined = Mlc_lazy.Undefined

let force_lazy_block (suspension : 'a t) : 'a = Mlc_lazy.force suspension
let force_gen ~only_val:(_ : bool) (suspension : 'a t) : 'a = Mlc_lazy.force suspension
