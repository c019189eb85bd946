(* The toplevel's side of the library. toplevel.c runs the phrases, and calls [serve] between them. *)

external hand_over : mlc_any -> unit = "mlc_value_toplevel_show"
external last_handed : unit -> mlc_any = "mlc_value_toplevel_last"
external note_finish : unit -> unit = "mlc_toplevel_finish"
external note_failure : mlc_any -> unit = "mlc_value_toplevel_fail"
external take_poll : unit -> bool = "mlc_toplevel_take_poll"
external serve_with : int64 -> unit = "mlc_toplevel_serve_with"
external address_of : (mlc_any -> unit) -> int64 = "%entry"
external cast : 'a -> 'b = "%identity"

let show (value : 'a) : unit = hand_over (cast value)
let[@hook "phrase finish"] finish () : unit = note_finish ()
let[@hook "phrase uncaught"] uncaught (failure : exn) : unit = note_failure (cast failure)

(* Any later phrase may install a handler or a finaliser, so every loop is ready for both. *)
let run_pending : unit -> unit =
  Sys.opaque_identity (fun () ->
      Mlc_signal.run_pending ();
      Mlc_finaliser.run_due ())

let[@hook "phrase poll"] poll () : unit = if take_poll () then run_pending ()

(* A phrase that uses Format replaces this. *)
let flush_formatters : (unit -> unit) ref = ref ignore

(* In the order of `Request` in src/llvm/jit/toplevel.rs. *)
type request = Flush | Describe | Read_line | Quit

let serve (request : request) : unit =
  match request with
  | Flush ->
      (try poll () with Sys.Break -> ());
      !flush_formatters ();
      flush stdout;
      flush stderr
  | Describe ->
      let failure : exn = cast (last_handed ()) in
      show (!Mlc_exit.registered failure)
  | Read_line -> show (try Some (input_line stdin) with End_of_file -> None)
  | Quit -> do_at_exit ()

let () =
  Sys.interactive := true;
  Sys.catch_break true;
  serve_with (address_of (fun request -> serve (cast request)))
