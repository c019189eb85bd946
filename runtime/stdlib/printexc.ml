(* The text of exceptions. Programs record no backtraces, so every backtrace is empty. *)

type t = exn = ..

external exn_slot_name : exn -> string = "%exception_name"

open struct
  external stop : int -> unit = "mlc_exit"

  let printers : (exn -> string option) list ref = ref []
  let wants_backtraces : bool ref = ref false

  let located (what : string) (width : int) ((file, line, column) : string * int * int) : string =
    let last = column + width in
    Printf.sprintf "File \"%s\", line %d, characters %d-%d: %s" file line column last what
end

let to_string_default (failure : exn) : string =
  match failure with
  | Out_of_memory -> "Out of memory"
  | Stack_overflow -> "Stack overflow"
  | Match_failure place -> located "Pattern matching failed" 5 place
  | Assert_failure place -> located "Assertion failed" 6 place
  | Undefined_recursive_module place -> located "Undefined recursive module" 6 place
  | _ -> Mlc_exit.exception_text failure

open struct
  (* Only a program that registers a printer pays for the handler in [first_text]. *)
  let registered : (exn -> string option) ref = ref (fun _ -> None)

  let rec first_text (printers : (exn -> string option) list) (failure : exn) : string option =
    match printers with
    | [] -> None
    | printer :: older -> (
        match printer failure with
        | Some _ as text -> text
        | None | (exception _) -> first_text older failure)
end

let rec use_printers (failure : exn) : string option =
  match (!registered failure, failure) with
  | None, Fun.Finally_raised cause -> Some ("Fun.Finally_raised: " ^ to_string cause)
  | text, _ -> text

and to_string (failure : exn) : string =
  match use_printers failure with Some text -> text | None -> to_string_default failure

let register_printer (printer : exn -> string option) : unit =
  printers := printer :: !printers;
  registered := first_text !printers;
  Mlc_exit.describe := to_string

open struct
  let report (failure : exn) : unit = Printf.eprintf "Uncaught exception: %s\n" (to_string failure)
end

let print (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument with failure -> report failure; flush stderr; raise failure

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
  let report_both failure second =
    default_uncaught_exception_handler failure ();
    Printf.eprintf "Fatal error in uncaught exception handler: exception %s\n%!" (to_string second)
  in
  Mlc_exit.handler :=
    fun failure ->
      (try handler failure () with second -> ( try report_both failure second with _ -> ()));
      stop 2
