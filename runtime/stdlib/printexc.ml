(* The text of exceptions. Programs record no backtraces, so every backtrace is empty. *)

type t = exn = ..

external exn_slot_name : exn -> string = "%exception_name"

open struct
  let printers : (exn -> string option) list ref = ref []
  let wants_backtraces : bool ref = ref false

  let located (what : string) (width : int) ((file, line, column) : string * int * int) : string =
    let last = column + width in
    Printf.sprintf "File \"%s\", line %d, characters %d-%d: %s" file line column last what
end

let rec to_string_default (failure : exn) : string =
  match failure with
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> located "Pattern matching failed" 5 place
  | Assert_failure place -> located "Assertion failed" 6 place
  | Undefined_recursive_module place -> located "Undefined recursive module" 6 place
  | Fun.Finally_raised cause -> "Fun.Finally_raised: " ^ to_string_default cause
  | _ -> Mlc_exit.exception_text failure

let use_printers (failure : exn) : string option =
  let rec first = function
    | [] -> None
    | printer :: older -> (
        match printer failure with Some _ as text -> text | None | (exception _) -> first older)
  in
  first !printers

open struct
  (* Only a program that registers a printer pays for the handler in [use_printers]. *)
  let describe : (exn -> string) ref = ref to_string_default
end

let to_string (failure : exn) : string = !describe failure

let register_printer (printer : exn -> string option) : unit =
  printers := printer :: !printers;
  (describe :=
     fun failure ->
       match use_printers failure with Some text -> text | None -> to_string_default failure);
  Mlc_exit.describe := to_string

open struct
  let report (failure : exn) : unit =
    Printf.eprintf "Uncaught exception: %s\n%!" (to_string failure)
end

let print (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument with failure -> report failure; raise failure

let catch (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument with failure -> flush stdout; report failure; exit 2

(* ---- Backtraces ---- *)

type raw_backtrace = unit

let record_backtrace (enabled : bool) : unit = wants_backtraces := enabled
let backtrace_status () : bool = !wants_backtraces
let get_raw_backtrace () : raw_backtrace = ()
let get_callstack (_ : int) : raw_backtrace = ()
let raw_backtrace_length (_ : raw_backtrace) : int = 0
let raw_backtrace_to_string (_ : raw_backtrace) : string = ""
let print_raw_backtrace (_ : out_channel) (_ : raw_backtrace) : unit = ()
let get_backtrace () : string = ""
let print_backtrace (_ : out_channel) : unit = ()
let raise_with_backtrace (failure : exn) (_ : raw_backtrace) : 'a = raise failure

(* ---- Uncaught exceptions ---- *)

let default_uncaught_exception_handler (failure : exn) (_ : raw_backtrace) : unit =
  Printf.eprintf "Fatal error: exception %s\n%!" (to_string failure)

let set_uncaught_exception_handler (handler : exn -> raw_backtrace -> unit) : unit =
  Mlc_exit.handler :=
    fun failure ->
      Mlc_exit.handler := ignore;
      flush_all ();
      handler failure ();
      exit 2
