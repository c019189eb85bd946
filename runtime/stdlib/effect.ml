(* Effects and their handlers. Each handled computation is a fiber, and its handler is the code that
   resumed it. A handler that has no case for an effect performs that in its turn, and passes the
   answer back. So a continuation is always one fiber, whose frames may hold others. *)

type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

open struct
  external as_exception : 'a t -> exn = "%identity"
  external any_answer : ('a, 'b) continuation -> ('c, 'b) continuation = "%identity"
  external uniform : 'a -> mlc_any = "%identity"
  external typed : mlc_any -> 'a = "%identity"
  external any_effect : 'a t -> 'c t = "%identity"

  let describe : exn -> string option = function
    | Unhandled performed ->
      Some ("Stdlib.Effect.Unhandled(" ^ Mlc_exit.exception_text (as_exception performed) ^ ")")
    | _ -> None

  let unhandled : 'a. 'a t -> exn =
    Printexc.register_printer describe;
    fun performed -> Unhandled performed

  let[@inline never] not_yet () : 'a = assert false
end

let[@inline] perform (performed : 'a t) : 'a =
  if Mlc_level.are_in_use () then typed (Mlc_level.ask (any_effect performed) ~if_orphan:unhandled)
  else Mlc_fiber.suspend performed ~if_orphan:unhandled

module Mlc_handlers = struct
  open struct
    external resumes : unit -> unit = "mlc_resumes"
    external resumes_last : ('k -> 'b) -> bool = "%resumes_last"

    (* How a handler that [perform] has called goes back to it. *)
    exception Continued of mlc_any
    exception Discontinued of exn
    exception Must_stop

    (* Runs the fiber, and goes on from the point at which it stops. *)
    let[@inline] run (handler : 'b mlc_handler) (switch : unit -> mlc_any t) : 'b =
      let stop = Mlc_level.run handler.mlc_level handler.mlc_fiber switch in
      if Mlc_level.are_in_use () || Mlc_fiber.is_finished stop then handler.mlc_outcome ()
      else
        handler.mlc_on_effect stop
          { mlc_is_used = false; mlc_is_in_place = false; mlc_handler = handler }

    let[@inline] is_in_place (k : ('a, 'b) continuation) : bool =
      Mlc_level.are_in_use () && k.mlc_is_in_place

    let[@inline] take (k : ('a, 'b) continuation) : 'b mlc_handler =
      if not (Mlc_shared.swap k.mlc_is_used false true) then raise Continuation_already_resumed;
      k.mlc_handler

    (* A case that ends without resuming leaves its fiber stopped for ever. *)
    let[@inline] ask (handler : 'b mlc_handler) (level : Mlc_level.t) (performed : mlc_any t) :
        mlc_any =
      let k = { mlc_is_used = false; mlc_is_in_place = true; mlc_handler = handler } in
      let end_with outcome = handler.mlc_outcome <- outcome; Mlc_level.stop level performed in
      match handler.mlc_on_effect performed k with
      | exception Continued answer -> answer
      | exception Must_stop -> Mlc_level.stop level performed
      | exception Discontinued failure -> raise failure
      | exception failure -> end_with (fun () -> raise failure)
      | value -> end_with (fun () -> value)
  end

  let[@inline] continue (k : ('a, 'b) continuation) (answer : 'a) : 'b =
    resumes ();
    if is_in_place k then raise_notrace (Continued (uniform answer));
    let handler = take k in
    run handler (fun () -> Mlc_fiber.answer handler.mlc_fiber answer)

  let discontinue (k : ('a, 'b) continuation) (failure : exn) : 'b =
    resumes ();
    if is_in_place k then raise_notrace (Discontinued failure);
    let handler = take k in
    run handler (fun () -> Mlc_fiber.fail handler.mlc_fiber failure)

  (* Each case of a handler starts here. *)
  let[@inline] run_case (case : ('a, 'b) continuation -> 'b) (k : ('a, 'b) continuation) : 'b =
    if is_in_place k && not (resumes_last case) then (
      k.mlc_is_in_place <- false;
      k.mlc_handler.mlc_outcome <- (fun () -> case k);
      raise_notrace Must_stop)
    else case k

  (* The computation, and what to do with its result, its exception and each of its effects. *)
  let handle (body : unit -> 'a) (on_value : 'a -> 'b) (on_exception : exn -> 'b)
      (on_effect : 'c t -> ('c, 'b) continuation -> 'b) : 'b =
    let mlc_on_effect performed k = on_effect (any_effect performed) (any_answer k) in
    let mlc_fiber = Mlc_fiber.create () in
    let handler = { mlc_fiber; mlc_level = Mlc_outermost; mlc_outcome = not_yet; mlc_on_effect } in
    handler.mlc_level <- Mlc_level.create (fun level performed -> ask handler level performed);
    let task () =
      match body () with
      | value -> handler.mlc_outcome <- (fun () -> on_value value)
      | exception failure -> handler.mlc_outcome <- (fun () -> on_exception failure)
    in
    run handler (fun () -> Mlc_fiber.start mlc_fiber task)

  (* Passes an effect that no case matched to the next handler out. *)
  let forward (performed : 'a t) (k : ('a, 'b) continuation) : 'b =
    match perform performed with
    | answer -> continue k answer
    | exception failure -> discontinue k failure
end

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  let continue : ('a, 'b) continuation -> 'a -> 'b = Mlc_handlers.continue
  let discontinue : ('a, 'b) continuation -> exn -> 'b = Mlc_handlers.discontinue

  let discontinue_with_backtrace (k : ('a, 'b) continuation) (failure : exn)
      (trace : Printexc.raw_backtrace) : 'b =
    Mlc_trace.restore failure trace;
    discontinue k failure

  let match_with (f : 'c -> 'a) (argument : 'c) (handler : ('a, 'b) handler) : 'b =
    let on_effect (performed : mlc_any t) k =
      match handler.effc performed with
      | Some case -> Mlc_handlers.run_case case k
      | None -> Mlc_handlers.forward performed k
    in
    Mlc_handlers.handle (fun () -> f argument) handler.retc handler.exnc on_effect

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  let try_with (f : 'b -> 'a) (argument : 'b) (handler : 'a effect_handler) : 'a =
    match_with f argument { retc = Fun.id; exnc = Mlc_fiber.raise_again; effc = handler.effc }

  let get_callstack (k : ('a, 'b) continuation) (most : int) : Printexc.raw_backtrace =
    Mlc_fiber.callstack k.mlc_handler.mlc_fiber (if k.mlc_is_used then 0 else most)
end

module Shallow = struct
  module Mlc_representation = struct
    type 'b outcome = Running | Returned of 'b | Raised of exn
    type 'b computation = { fiber : Mlc_fiber.t; level : Mlc_level.t; mutable outcome : 'b outcome }
    type ('a, 'b) t = { mutable is_used : bool; computation : 'b computation }
  end

  open Mlc_representation

  type ('a, 'b) continuation = ('a, 'b) Mlc_representation.t

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c eff -> (('c, 'a) continuation -> 'b) option;
  }

  open struct
    type _ eff += Argument : 'a eff

    let take (k : ('a, 'b) continuation) : 'b computation =
      if not (Mlc_shared.swap k.is_used false true) then raise Continuation_already_resumed;
      k.computation

    let[@inline] answer ({ fiber; level; _ } : 'b computation) (value : 'a) : mlc_any eff =
      Mlc_level.run level fiber (fun () -> Mlc_fiber.answer fiber value)

    let fail ({ fiber; level; _ } : 'b computation) (failure : exn) : mlc_any eff =
      Mlc_level.run level fiber (fun () -> Mlc_fiber.fail fiber failure)

    let rec react (computation : 'a computation) (handler : ('a, 'b) handler) (stop : mlc_any eff) :
        'b =
      match computation.outcome with
      | Returned value -> handler.retc value
      | Raised failure -> handler.exnc failure
      | Running -> (
        match handler.effc stop with
        | Some case -> case { is_used = false; computation }
        | None -> (
          match perform stop with
          | value -> react computation handler (answer computation value)
          | exception failure -> react computation handler (fail computation failure)))
  end

  (* The fiber runs only as far as asking for its argument. *)
  let fiber (f : 'a -> 'b) : ('a, 'b) continuation =
    let fiber = Mlc_fiber.create () and level = Mlc_level.create Mlc_level.stop in
    let computation = { fiber; level; outcome = Running } in
    let task () =
      computation.outcome <-
        (match f (perform Argument) with
        | value -> Returned value
        | exception failure -> Raised failure)
    in
    ignore (Mlc_level.run level fiber (fun () -> Mlc_fiber.start fiber task));
    { is_used = false; computation }

  let continue_with (k : ('c, 'a) continuation) (value : 'c) (handler : ('a, 'b) handler) : 'b =
    let computation = take k in
    react computation handler (answer computation value)

  let discontinue_with (k : ('c, 'a) continuation) (failure : exn) (handler : ('a, 'b) handler) :
      'b =
    let computation = take k in
    react computation handler (fail computation failure)

  let discontinue_with_backtrace (k : ('a, 'b) continuation) (failure : exn)
      (trace : Printexc.raw_backtrace) (handler : ('b, 'c) handler) : 'c =
    Mlc_trace.restore failure trace;
    discontinue_with k failure handler

  let get_callstack (k : ('a, 'b) continuation) (most : int) : Printexc.raw_backtrace =
    Mlc_fiber.callstack k.computation.fiber (if k.is_used then 0 else most)
end
