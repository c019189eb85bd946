(* The two ways that a program ends without calling [exit]. *)

external exception_text : exn -> string = "%exception_text"
external report_and_stop : string -> unit = "mlc_exit_uncaught"

(* Printexc replaces these when the program registers a printer or a handler. *)
let describe : (exn -> string) ref = { contents = (fun failure -> exception_text failure) }
let registered : (exn -> string option) ref = { contents = (fun _ -> None) }
let handler : (exn -> unit) ref = { contents = (fun _ -> ()) }

let[@hook "finish"] finish () : unit = do_at_exit ()

let[@hook "uncaught"] uncaught (failure : exn) : unit =
  (try do_at_exit () with _ -> ());
  !handler failure;
  report_and_stop (!describe failure)
