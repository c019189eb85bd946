(* A program has one domain. There is no [spawn], so a program that names it is refused. *)

type id = private int

open struct
  external as_id : int -> id = "%identity"
  external processor_count : unit -> int = "mlc_system_processor_count"

  type 'a finished = { id : id; mutable result : 'a }
  type 'a slot = { initial : unit -> 'a; mutable value : 'a option }
end

type 'a t = 'a finished

let join (domain : 'a t) : 'a = domain.result
let get_id (domain : 'a t) : id = domain.id
let self () : id = as_id 0
let self_index () : int = 0
let is_main_domain () : bool = true
let before_first_spawn (_ : unit -> unit) : unit = ()
let cpu_relax () : unit = Mlc_io.poll ()

(* OCaml allows no more than 128 domains. *)
let recommended_domain_count () : int = max 1 (min 128 (processor_count ()))

let at_exit (action : unit -> unit) : unit =
  let earlier = !do_domain_local_at_exit in
  do_domain_local_at_exit := fun () -> action (); earlier ()

module DLS = struct
  type 'a key = 'a slot

  let new_key ?split_from_parent:(_ : ('a -> 'a) option) (initial : unit -> 'a) : 'a key =
    { initial; value = None }

  let set (key : 'a key) (value : 'a) : unit = key.value <- Some value

  let get (key : 'a key) : 'a =
    match key.value with
    | Some value -> value
    | None -> (
      let made = key.initial () in
      (* If that has set the key, then what it set stays. *)
      match key.value with Some value -> value | None -> set key made; made)
end
