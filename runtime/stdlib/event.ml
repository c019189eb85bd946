(* Synchronous communication between threads, after Reppy's Concurrent ML.

   [sync] flattens an event into offers. If a waiting thread matches one, that is chosen. Otherwise
   the thread leaves them all on their channels, and sleeps until another takes one up. *)

module Mlc_representation = struct
  type waiter = { mutable is_served : bool; wakeup : Condition.t }

  (* Each entry has the function that tells its waiter what happened. *)
  type 'a channel = {
    senders : (waiter * ('a * (unit -> unit))) Queue.t;
    receivers : (waiter * ('a -> unit)) Queue.t;
  }

  (* Both run under the lock. What they give is the rest of the work, which runs after it. *)
  type 'a offer = {
    attempt : unit -> (unit -> 'a) option;
    leave : waiter -> ((unit -> 'a) -> unit) -> unit;
  }

  type +'a event =
    | Offer of 'a offer
    | Choice of 'a event list
    | Guard of (unit -> 'a event)
    | Abortable of 'a event * (unit -> unit)
end

open Mlc_representation

type 'a channel = 'a Mlc_representation.channel
type +'a event = 'a Mlc_representation.event

let new_channel () : 'a channel = { senders = Queue.create (); receivers = Queue.create () }

open struct
  let lock : Mutex.t = Mutex.create ()

  let rec serve_first (waiting : (waiter * 'a) Queue.t) : 'a option =
    match Queue.take_opt waiting with
    | None -> None
    | Some ({ is_served = true; _ }, _) -> serve_first waiting
    | Some (waiter, entry) ->
      waiter.is_served <- true;
      Condition.signal waiter.wakeup;
      Some entry

  (* Drops the entries of those who were served elsewhere, or a quiet channel would fill with them. *)
  let enqueue (waiting : (waiter * 'a) Queue.t) (waiter : waiter) (entry : 'a) : unit =
    for _ = 1 to Queue.length waiting do
      let oldest = Queue.take waiting in
      if not (fst oldest).is_served then Queue.add oldest waiting
    done;
    Queue.add (waiter, entry) waiting
end

let always (value : 'a) : 'a event =
  Offer { attempt = (fun () -> Some (fun () -> value)); leave = (fun _ _ -> ()) }

let send (channel : 'a channel) (value : 'a) : unit event =
  let attempt () = Option.map (fun deliver -> deliver value; Fun.id) (serve_first channel.receivers)
  and leave waiter choose = enqueue channel.senders waiter (value, fun () -> choose Fun.id) in
  Offer { attempt; leave }

let receive (channel : 'a channel) : 'a event =
  let take (value, confirm) = confirm (); Fun.const value in
  let attempt () = Option.map take (serve_first channel.senders)
  and leave waiter choose = enqueue channel.receivers waiter (fun value -> choose (Fun.const value)) in
  Offer { attempt; leave }

let choose (events : 'a event list) : 'a event = Choice events
let guard (make : unit -> 'a event) : 'a event = Guard make
let wrap_abort (event : 'a event) (abort : unit -> unit) : 'a event = Abortable (event, abort)

let rec wrap (event : 'a event) (f : 'a -> 'b) : 'b event =
  match event with
  | Offer { attempt; leave } ->
    let then_f finish () = f (finish ()) in
    let attempt () = Option.map then_f (attempt ())
    and leave waiter choose = leave waiter (fun finish -> choose (then_f finish)) in
    Offer { attempt; leave }
  | Choice events -> Choice (List.map (fun event -> wrap event f) events)
  | Guard make -> Guard (fun () -> wrap (make ()) f)
  | Abortable (event, abort) -> Abortable (wrap event f, abort)

open struct
  (* An action that runs unless the chosen offer is among those from [first] to before [stop]. *)
  type abort = { first : int; stop : int; action : unit -> unit }

  let flatten (event : 'a event) : 'a offer array * abort list =
    let offers = ref [] and count = ref 0 and aborts = ref [] in
    let rec add = function
      | Offer offer -> offers := offer :: !offers; incr count
      | Choice events -> List.iter add events
      | Guard make -> add (make ())
      | Abortable (event, action) ->
        let first = !count in
        add event;
        aborts := { first; stop = !count; action } :: !aborts
    in
    add event;
    (Array.of_list (List.rev !offers), !aborts)

  let abort_others (aborts : abort list) (chosen : int) : unit =
    List.iter (fun { first; stop; action } -> if chosen < first || chosen >= stop then action ()) aborts

  (* The search starts at a random offer, so that none is starved. *)
  let dice : Random.State.t = Random.State.make [| 0 |]

  let attempt_all (offers : 'a offer array) : (int * (unit -> 'a)) option =
    let count = Array.length offers in
    let start = if count > 1 then Random.State.int dice count else 0 in
    let attempt step =
      let index = (start + step) mod count in
      Option.map (fun finish -> (index, finish)) (offers.(index).attempt ())
    in
    Seq.find_map attempt (Seq.init count Fun.id)

  let await (offers : 'a offer array) : int * (unit -> 'a) =
    let waiter = { is_served = false; wakeup = Condition.create () } and chosen = ref None in
    let leave index offer = offer.leave waiter (fun finish -> chosen := Some (index, finish)) in
    Array.iteri leave offers;
    while not waiter.is_served do Condition.wait waiter.wakeup lock done;
    Option.get !chosen
end

let sync (event : 'a event) : 'a =
  let offers, aborts = flatten event in
  let chosen, finish =
    Mutex.protect lock (fun () ->
        match attempt_all offers with Some found -> found | None -> await offers)
  in
  abort_others aborts chosen;
  finish ()

let select (events : 'a event list) : 'a = sync (choose events)

let poll (event : 'a event) : 'a option =
  let offers, aborts = flatten event in
  match Mutex.protect lock (fun () -> attempt_all offers) with
  | Some (chosen, finish) -> abort_others aborts chosen; Some (finish ())
  | None -> abort_others aborts (-1); None
