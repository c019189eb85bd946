(* Computations that run at most once, when first needed. *)

type 'a t = 'a lazy_t

exception Undefined = Mlc_lazy.Undefined

let force (suspension : 'a t) : 'a = Mlc_lazy.force suspension
let force_val (suspension : 'a t) : 'a = Mlc_lazy.force suspension
let is_val (suspension : 'a t) : bool = Mlc_lazy.is_val suspension
let from_val (value : 'a) : 'a t = Mlc_lazy.from_val value
let from_fun (compute : unit -> 'a) : 'a t = Mlc_lazy.make compute
let map (f : 'a -> 'b) (suspension : 'a t) : 'b t = from_fun (fun () -> f (force suspension))
let map_val (f : 'a -> 'b) (suspension : 'a t) : 'b t = Mlc_lazy.map_val f suspension
