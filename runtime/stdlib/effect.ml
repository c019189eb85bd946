(* Effects and their handlers. A program that reaches one of the primitives is checked, and then
   refused, as Mlc_effect says. *)

type 'a t = 'a eff = ..

exception Unhandled : 'a t -> exn
exception Continuation_already_resumed

external perform : 'a t -> 'a = "%perform"

module Deep = struct
  type nonrec ('a, 'b) continuation = ('a, 'b) continuation

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'b) continuation -> 'b) option;
  }

  open struct
    (* Runs the function where the effect was performed. *)
    external resume : ('a, 'b) continuation -> (unit -> 'a) -> 'b = "%resume"
  end

  let continue (k : ('a, 'b) continuation) (answer : 'a) : 'b = resume k (fun () -> answer)
  let discontinue (k : ('a, 'b) continuation) (failure : exn) : 'b =
    resume k (fun () -> raise failure)

  let discontinue_with_backtrace (k : ('a, 'b) continuation) (failure : exn)
      (trace : Printexc.raw_backtrace) : 'b =
    resume k (fun () -> Printexc.raise_with_backtrace failure trace)

  let match_with (f : 'c -> 'a) (argument : 'c) (handler : ('a, 'b) handler) : 'b =
    Mlc_effect.handle (fun () -> f argument) handler.retc handler.exnc (fun performed k ->
        match handler.effc performed with
        | Some answer -> answer k
        | None -> Mlc_effect.forward performed k)

  type 'a effect_handler = { effc : 'b. 'b t -> (('b, 'a) continuation -> 'a) option }

  let try_with (f : 'b -> 'a) (argument : 'b) (handler : 'a effect_handler) : 'a =
    match_with f argument { retc = Fun.id; exnc = raise; effc = handler.effc }

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace
    = "%continuation_callstack"
end

module Shallow = struct
  type ('a, 'b) continuation

  type ('a, 'b) handler = {
    retc : 'a -> 'b;
    exnc : exn -> 'b;
    effc : 'c. 'c t -> (('c, 'a) continuation -> 'b) option;
  }

  external fiber : ('a -> 'b) -> ('a, 'b) continuation = "%fiber"

  open struct
    external resume : ('c, 'a) continuation -> (unit -> 'c) -> ('a, 'b) handler -> 'b
      = "%resume_with"
  end

  let continue_with (k : ('c, 'a) continuation) (answer : 'c) (handler : ('a, 'b) handler) : 'b =
    resume k (fun () -> answer) handler

  let discontinue_with (k : ('c, 'a) continuation) (failure : exn)
      (handler : ('a, 'b) handler) : 'b =
    resume k (fun () -> raise failure) handler

  let discontinue_with_backtrace (k : ('a, 'b) continuation) (failure : exn)
      (trace : Printexc.raw_backtrace) (handler : ('b, 'c) handler) : 'c =
    resume k (fun () -> Printexc.raise_with_backtrace failure trace) handler

  external get_callstack : ('a, 'b) continuation -> int -> Printexc.raw_backtrace
    = "%continuation_callstack"
end
