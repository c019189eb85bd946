(* Backtraces as runtime/trace.c records them. Without -g each is empty, and costs nothing. *)

(* Four bytes for the site of each frame, innermost first. *)
type t = { sites : string } [@@abstract] [@@unboxed]

external latest : unit -> t = "%latest_backtrace"
external raise_with : exn -> t -> 'a = "%raise_with_backtrace"
external restore : exn -> t -> unit = "mlc_trace_restore"
