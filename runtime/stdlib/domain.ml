(* Domains, which run in parallel. threads/threads.c is the other side. *)

open Mlc_shared

type id = private int

module Mlc_representation = struct
  type 'a outcome = Running | Returned of 'a | Raised of exn
  type 'a t = { id : id; place : int; outcome : 'a outcome ref } [@@abstract]
end

open Mlc_representation

type 'a t = 'a Mlc_representation.t

open struct
  external as_id : int -> id = "%identity"
  external uniform : (unit -> unit) -> mlc_any = "%identity"
  external processor_count : unit -> int = "mlc_system_processor_count"
  external own_id : unit -> int = "mlc_own_domain_id"
  external start : int64 -> mlc_any -> int -> int = "mlc_value_domain_start"
  external await : int -> int -> unit = "mlc_domain_join"
  external await_own_threads : unit -> unit = "mlc_domain_join_own_threads"

  let most_domains () : int =
    let wanted = Option.value (Mlc_parameters.number 'd') ~default:Mlc_local.usual_limit in
    max 1 (min wanted Mlc_local.highest_limit)
end

let get_id (domain : 'a t) : id = domain.id
let self () : id = as_id (if has_domains () then own_id () else 0)
let self_index () : int = Mlc_local.place ()
let is_main_domain () : bool = self_index () = 0
let recommended_domain_count () : int = min (most_domains ()) (max 1 (processor_count ()))

let cpu_relax () : unit =
  if has_domains () then Mlc_lock.relax ();
  Mlc_io.poll ()

module DLS = struct
  type 'a key = 'a Mlc_local.key

  let new_key ?(split_from_parent : ('a -> 'a) option) (initial : unit -> 'a) : 'a key =
    let key = Mlc_local.new_key initial in
    match split_from_parent with
    | Some split -> Mlc_local.inherit_from (fun () -> split (Mlc_local.get key)) key
    | None -> key

  let get (key : 'a key) : 'a = Mlc_local.get key
  let set (key : 'a key) (value : 'a) : unit = Mlc_local.set key value
end

open struct
  let exit_actions : (unit -> unit) DLS.key = Mlc_local.new_key (fun () -> ignore)
  let run_exit_actions () : unit = DLS.get exit_actions ()
  let has_spawned : bool Atomic.t = Atomic.make false
  let first_spawn_actions : (unit -> unit) ref = ref ignore

  let outcome_of (f : unit -> 'a) : 'a outcome =
    match f () with
    | result -> ( try run_exit_actions (); Returned result with failure -> Raised failure)
    | exception failure ->
      (try run_exit_actions () with _ -> ());
      Raised failure
end

let at_exit (action : unit -> unit) : unit =
  let earlier = DLS.get exit_actions in
  do_domain_local_at_exit := run_exit_actions;
  DLS.set exit_actions (fun () -> action (); earlier ())

let before_first_spawn (action : unit -> unit) : unit =
  if Atomic.get has_spawned then invalid_arg "first domain already spawned";
  let earlier = !first_spawn_actions in
  first_spawn_actions := fun () -> earlier (); action ()

let spawn (f : unit -> 'a) : 'a t =
  if not (Atomic.exchange has_spawned true) then (
    !first_spawn_actions ();
    first_spawn_actions := ignore);
  let inheritance = Mlc_local.split_all () and outcome = ref Running in
  let task () =
    outcome := outcome_of (fun () -> List.iter (fun receive -> receive ()) inheritance; f ());
    await_own_threads ();
    Mlc_local.empty_cells ()
  in
  match start Mlc_entry.address (uniform task) (most_domains ()) with
  | -1 -> failwith "failed to allocate domain"
  | both ->
    { id = as_id (both / Mlc_local.highest_limit); place = both mod Mlc_local.highest_limit; outcome }

let join (domain : 'a t) : 'a =
  await (domain.id :> int) domain.place;
  match !(domain.outcome) with
  | Returned result -> result
  | Raised failure -> raise failure
  | Running -> assert false
