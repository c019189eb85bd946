(* Finalisers, which gc/finalisers.c keeps. Once [run_due] is part of a program, the compiler makes
   every loop and recursion call it when one is due. *)

open struct
  external watch : Mlc_weak.word -> Mlc_weak.word -> bool -> bool = "mlc_value_finaliser_add"
  external take : unit -> bool = "mlc_finaliser_take"
  external finish : unit -> unit = "mlc_finaliser_finish"
  external next_closure : unit -> Mlc_weak.word = "mlc_value_finaliser_closure"
  external next_argument : unit -> Mlc_weak.word = "mlc_value_finaliser_argument"
  external of_closure : (Mlc_weak.word -> unit) -> Mlc_weak.word = "%identity"
  external to_any : Mlc_weak.word -> 'a = "%identity"
end

external may_watch : 'a -> unit = "%finalised"
external is_due : unit -> bool = "mlc_finaliser_is_due"
external release : unit -> unit = "mlc_finaliser_release"

let[@inline never] run_due () : unit =
  while take () do
    let closure : Mlc_weak.word -> unit = to_any (next_closure ()) in
    let argument = next_argument () in
    match closure argument with
    | () -> finish ()
    | exception failure ->
      release ();
      raise failure
  done

let add (held : Mlc_weak.word) (action : Mlc_weak.word -> unit) ~(revives : bool) : unit =
  if not (watch held (of_closure action) revives) then invalid_arg "Gc.finalise";
  if is_due () then run_due ()
