(* Effects can be checked but not yet run: see Mlc_effect. *)

type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

external perform : 'a t -> 'a = "%perform"

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  external continue : ('a, 'b) continuation -> 'a -> 'b = "%continue"
  external discontinue : ('a, 'b) continuation -> exn -> 'b = "%discontinue"

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  let match_with (compute : 'c -> 'a) (argument : 'c) (handler : ('a, 'b) handler) : 'b =
    let dispatch performed rest =
      match handler.effc performed with
      | Some handle -> handle rest
      | None -> Mlc_effect.forward performed rest
    in
    Mlc_effect.handle (fun () -> compute argument) handler.retc handler.exnc dispatch

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  let try_with (compute : 'b -> 'a) (argument : 'b) (handler : 'a effect_handler) : 'a =
    match_with compute argument { retc = Fun.id; exnc = raise; effc = handler.effc }
end

module Shallow = struct
  type ('a, 'b) continuation

  external fiber : ('a -> 'b) -> ('a, 'b) continuation = "%fiber"

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  external continue_with : ('c, 'a) continuation -> 'c -> ('a, 'b) handler -> 'b = "%continue_with"

  external discontinue_with : ('c, 'a) continuation -> exn -> ('a, 'b) handler -> 'b
    = "%discontinue_with"
end
