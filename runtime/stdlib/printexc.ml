(* The text of exceptions, and their backtraces. *)

type t = exn = ..

external exn_slot_name : exn -> string = "%exception_name"

open struct
  external stop : int -> unit = "mlc_exit"

  let printers : (exn -> string option) list ref = ref []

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
  let registered = Mlc_exit.registered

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
  Mlc_shared.update printers (fun older -> printer :: older);
  registered := (fun failure -> first_text !printers failure);
  Mlc_exit.describe := to_string

open struct
  let report (failure : exn) : unit = Printf.eprintf "Uncaught exception: %s\n" (to_string failure)
end

let print (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument with failure -> report failure; flush stderr; raise failure

let catch (f : 'a -> 'b) (argument : 'a) : 'b =
  try f argument with failure -> flush stdout; report failure; exit 2

let string_of_extension_constructor (value : Obj.t) : string = Mlc_exit.exception_text (Obj.obj value)

let exn_slot_id (failure : exn) : int =
  Obj.Extension_constructor.id (Obj.Extension_constructor.of_val failure)

(* ---- Backtraces ---- *)

type raw_backtrace = Mlc_trace.t

(* Each of these is the number of a site. An inlined frame has an entry of its own. *)
type raw_backtrace_entry = private int
type raw_backtrace_slot = { raw_site : int } [@@abstract] [@@unboxed]
type backtrace_slot = { slot_site : int } [@@abstract] [@@unboxed]

type location = {
  filename : string;
  line_number : int;
  start_char : int;
  end_char : int;
  end_line : int;
  end_col : int;
}

external record_backtrace : bool -> unit = "mlc_trace_record"
external backtrace_status : unit -> bool = "mlc_trace_is_recording"
external get_raw_backtrace : unit -> raw_backtrace = "%latest_backtrace"
external get_callstack : int -> raw_backtrace = "mlc_trace_callstack"
external raise_with_backtrace : exn -> raw_backtrace -> 'a = "%raise_with_backtrace"

open struct
  external uncaught_backtrace : unit -> raw_backtrace = "mlc_trace_final"
  external is_known : int -> bool = "mlc_trace_is_known"
  external is_raise : int -> bool = "mlc_trace_is_raise"
  external line : int -> int -> string = "mlc_trace_line"
  external entry_of_site : int -> raw_backtrace_entry = "%identity"

  (* These two take a known site, and the place of a field in runtime/trace.c's record of it. *)
  external number : int -> int -> int = "mlc_trace_number"
  external text : int -> int -> string = "mlc_trace_text"

  let site_at (trace : raw_backtrace) (index : int) : int =
    Int32.to_int (String.get_int32_ne trace.sites (4 * index))
end

let raw_backtrace_length (trace : raw_backtrace) : int = String.length trace.sites / 4

open struct
  let sites (trace : raw_backtrace) : int array =
    Array.init (raw_backtrace_length trace) (site_at trace)

  let slots (sites : int array) : backtrace_slot array option =
    if Array.exists is_known sites then Some (Array.map (fun site -> { slot_site = site }) sites) else None
end

let raw_backtrace_entries (trace : raw_backtrace) : raw_backtrace_entry array =
  Array.map entry_of_site (sites trace)

let backtrace_slots (trace : raw_backtrace) : backtrace_slot array option = slots (sites trace)

let backtrace_slots_of_raw_entry (entry : raw_backtrace_entry) : backtrace_slot array option =
  slots [| (entry :> int) |]

let get_raw_backtrace_slot (trace : raw_backtrace) (index : int) : raw_backtrace_slot =
  if index < 0 || index >= raw_backtrace_length trace then
    invalid_arg "Printexc.get_raw_backtrace_slot: index out of bounds"
  else { raw_site = site_at trace index }

let get_raw_backtrace_next_slot (_ : raw_backtrace_slot) : raw_backtrace_slot option = None
let convert_raw_backtrace_slot (slot : raw_backtrace_slot) : backtrace_slot = { slot_site = slot.raw_site }

module Slot = struct
  type t = backtrace_slot

  let is_raise ({ slot_site = site } : t) : bool = is_raise site
  let is_inline ({ slot_site = site } : t) : bool = is_known site && number site 2 <> 0
  let name ({ slot_site = site } : t) : string option = if is_known site then Some (text site 3) else None
  let format (position : int) ({ slot_site = site } : t) : string option = Some (line position site)

  let location ({ slot_site = site } : t) : location option =
    if not (is_known site) then None
    else
      Some
        {
          filename = text site 4;
          line_number = number site 5;
          start_char = number site 6;
          end_line = number site 7;
          end_col = number site 8;
          end_char = number site 9;
        }
end

let raw_backtrace_to_string (trace : raw_backtrace) : string =
  let line_at index = line index (site_at trace index) ^ "\n" in
  String.concat "" (List.init (raw_backtrace_length trace) line_at)

let print_raw_backtrace (channel : out_channel) (trace : raw_backtrace) : unit =
  output_string channel (raw_backtrace_to_string trace)

let get_backtrace () : string = raw_backtrace_to_string (get_raw_backtrace ())
let print_backtrace (channel : out_channel) : unit = print_raw_backtrace channel (get_raw_backtrace ())

(* ---- Uncaught exceptions ---- *)

open struct
  let report_fatal (heading : string) (failure : exn) (trace : raw_backtrace) : unit =
    Printf.eprintf "%s: exception %s\n%s%!" heading (to_string failure) (raw_backtrace_to_string trace)
end

let default_uncaught_exception_handler (failure : exn) (trace : raw_backtrace) : unit =
  report_fatal "Fatal error" failure trace

let set_uncaught_exception_handler (handler : exn -> raw_backtrace -> unit) : unit =
  let report_both failure second =
    let trace = get_raw_backtrace () in
    default_uncaught_exception_handler failure (uncaught_backtrace ());
    report_fatal "Fatal error in uncaught exception handler" second trace
  in
  Mlc_exit.handler :=
    fun failure ->
      (try handler failure (uncaught_backtrace ())
       with second -> ( try report_both failure second with _ -> ()));
      stop 2
