(* System threads, which take turns within their domain. threads/threads.c is the other side. *)

open Mlc_shared

type t = private int

exception Exit

open struct
  external of_id : int -> t = "%identity"
  external uniform : (unit -> unit) -> mlc_any = "%identity"
  external start : int64 -> mlc_any -> int = "mlc_value_thread_start"
  external await : int -> unit = "mlc_thread_join"
  external give_way : unit -> unit = "mlc_thread_yield"
  external await_signal : int array -> int = "mlc_unix_await_signal"
end

let self () : t = of_id (Mlc_lock.self ())
let id (thread : t) : int = (thread :> int)
let exit () : unit = raise Exit
let join (thread : t) : unit = if has_threads () then await (id thread)

let yield () : unit =
  if has_threads () then give_way ();
  Mlc_io.poll ()

open struct
  let report (what : string) (failure : exn) (trace : Printexc.raw_backtrace) : unit =
    Printf.eprintf "Thread %d %s %s\n" (id (self ())) what (Printexc.to_string failure);
    if Printexc.backtrace_status () then Printexc.print_raw_backtrace stderr trace;
    flush stderr

  let killed : string = "killed on uncaught exception"
end

let default_uncaught_exception_handler (failure : exn) : unit =
  report killed failure (Printexc.get_raw_backtrace ())

open struct
  let handler : (exn -> unit) ref = ref default_uncaught_exception_handler

  let handle (failure : exn) : unit =
    let trace = Printexc.get_raw_backtrace () in
    flush stdout;
    flush stderr;
    try !handler failure with
    | Exit -> ()
    | second ->
      let second_trace = Printexc.get_raw_backtrace () in
      report killed failure trace;
      report "uncaught exception handler raised" second second_trace
end

let set_uncaught_exception_handler (replacement : exn -> unit) : unit = handler := replacement

let create (f : 'a -> 'b) (argument : 'a) : t =
  let task () =
    try ignore (f argument) with Exit -> () | failure -> ( try handle failure with _ -> ())
  in
  let id = start Mlc_entry.address (uniform task) in
  if id < 0 then raise (Sys_error "Thread.create: Resource temporarily unavailable");
  of_id id

(* ---- Waiting for the system ---- *)

let delay (seconds : float) : unit = Unix.sleepf seconds
let wait_pid (process : int) : int * Unix.process_status = Unix.waitpid [] process

let select (readers : Unix.file_descr list) (writers : Unix.file_descr list)
    (others : Unix.file_descr list) (seconds : float) :
    Unix.file_descr list * Unix.file_descr list * Unix.file_descr list =
  Unix.select readers writers others seconds

let wait_timed_read (descriptor : Unix.file_descr) (seconds : float) : bool =
  match select [ descriptor ] [] [] seconds with [], _, _ -> false | _ -> true

let wait_timed_write (descriptor : Unix.file_descr) (seconds : float) : bool =
  match select [] [ descriptor ] [] seconds with _, [], _ -> false | _ -> true

let sigmask (command : Unix.sigprocmask_command) (signals : int list) : int list =
  Unix.sigprocmask command signals

let wait_signal (signals : int list) : int = await_signal (Array.of_list signals)
