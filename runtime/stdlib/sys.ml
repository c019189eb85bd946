(* The command line, files, the environment and facts about the platform. *)

open struct
  external argument_count : unit -> int = "mlc_system_argument_count"
  external argument : int -> string = "mlc_system_argument"
  external real_path : unit -> string = "mlc_system_executable_name"
  external has_variable : string -> bool = "mlc_system_has_variable"
  external variable : string -> string = "mlc_system_variable"
  external run_command : string -> int = "mlc_system_command"
  external cpu_time : bool -> bool -> float = "mlc_system_cpu_time"
  external file_kind : string -> int = "mlc_system_file_kind"
  external remove_file : string -> bool = "mlc_system_remove"
  external rename_file : string -> string -> bool = "mlc_system_rename"
  external make_directory : string -> int -> bool = "mlc_system_make_directory"
  external remove_directory : string -> bool = "mlc_system_remove_directory"
  external change_directory : string -> bool = "mlc_system_change_directory"
  external current_directory : unit -> bool = "mlc_system_current_directory"
  external list_directory : string -> int = "mlc_system_list_directory"
  external take_name : unit -> string = "mlc_system_take_name"
  external take_text : unit -> string = "mlc_text_take"
  external make_array : int -> 'a -> 'a array = "%array_make"
  external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"

  (* Array itself depends on this module. Fills from the last element to the first. *)
  let strings (count : int) (element : int -> string) : string array =
    let array = make_array count "" in
    for index = count - 1 downto 0 do set array index (element index) done;
    array
end

external opaque_identity : 'a -> 'a = "%opaque"

(* ---- The process ---- *)

let argv : string array = strings (argument_count ()) argument
let executable_name : string = real_path ()
let interactive : bool ref = ref false
let getenv (name : string) : string = if has_variable name then variable name else raise Not_found

let getenv_opt (name : string) : string option =
  if has_variable name then Some (variable name) else None

let command (line : string) : int =
  let status = Mlc_io.checked (run_command line) in
  Mlc_io.poll ();
  status

let time () : float = cpu_time false false +. cpu_time false true

(* ---- Files ---- *)

let file_exists (path : string) : bool = file_kind path >= 0
let is_directory (path : string) : bool = Mlc_io.checked (file_kind path) = 1
let is_regular_file (path : string) : bool = Mlc_io.checked (file_kind path) = 2
let remove (path : string) : unit = Mlc_io.check (remove_file path)
let rename (from : string) (target : string) : unit = Mlc_io.check (rename_file from target)

let mkdir (path : string) (permissions : int) : unit =
  Mlc_io.check (make_directory path permissions)

let rmdir (path : string) : unit = Mlc_io.check (remove_directory path)
let chdir (path : string) : unit = Mlc_io.check (change_directory path)
let getcwd () : string = Mlc_io.check (current_directory ()); take_text ()

let readdir (path : string) : string array =
  strings (Mlc_io.checked (list_directory path)) (fun _ -> take_name ())

(* ---- The platform, as OCaml 5.3's native code sees it ---- *)

type backend_type = Native | Bytecode | Other of string
type extra_prefix = Plus | Tilde
type extra_info = extra_prefix * string
type ocaml_release_info = { major : int; minor : int; patchlevel : int; extra : extra_info option }

let os_type : string = "Unix"
let backend_type : backend_type = Native
let unix : bool = true
let win32 : bool = false
let cygwin : bool = false
let word_size : int = 64
let int_size : int = 63
let big_endian : bool = false
let max_array_length : int = 18014398509481983
let max_floatarray_length : int = max_array_length
let max_string_length : int = 144115188075855863
let ocaml_version : string = "5.3.0"
let ocaml_release : ocaml_release_info = { major = 5; minor = 3; patchlevel = 0; extra = None }
let development_version : bool = false
let runtime_variant () : string = ""

open struct
  let wants_warnings : bool ref = ref false
end

let enable_runtime_warnings (enabled : bool) : unit = wants_warnings := enabled
let runtime_warnings_enabled () : bool = !wants_warnings

(* Those that mean nothing here have OCaml's defaults. *)
let runtime_parameters () : string =
  let control = Gc.get () in
  Printf.sprintf "b=%d,c=0,e=16,l=%d,M=%d,m=%d,n=%d,o=%d,p=0,s=%d,t=0,v=%d,V=0,W=%d"
    (Bool.to_int (Printexc.backtrace_status ())) control.stack_limit control.custom_major_ratio
    control.custom_minor_ratio control.custom_minor_max_size control.space_overhead
    control.minor_heap_size control.verbose (Bool.to_int !wants_warnings)

module Immediate64 = struct
  module type Non_immediate = sig type t end
  module type Immediate = sig type t [@@immediate] end

  module Make (Immediate : Immediate) (Non_immediate : Non_immediate) : sig
    type t [@@immediate64]
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    val repr : t repr
  end = struct
    type t = Immediate.t
    type 'a repr = Immediate : Immediate.t repr | Non_immediate : Non_immediate.t repr

    let repr : t repr = Immediate
  end
end

(* ---- Signals ---- *)

type signal_behavior = Signal_default | Signal_ignore | Signal_handle of (int -> unit)

exception Break

let sigabrt : int = -1
let sigalrm : int = -2
let sigfpe : int = -3
let sighup : int = -4
let sigill : int = -5
let sigint : int = -6
let sigkill : int = -7
let sigpipe : int = -8
let sigquit : int = -9
let sigsegv : int = -10
let sigterm : int = -11
let sigusr1 : int = -12
let sigusr2 : int = -13
let sigchld : int = -14
let sigcont : int = -15
let sigstop : int = -16
let sigtstp : int = -17
let sigttin : int = -18
let sigttou : int = -19
let sigvtalrm : int = -20
let sigprof : int = -21
let sigbus : int = -22
let sigpoll : int = -23
let sigsys : int = -24
let sigtrap : int = -25
let sigurg : int = -26
let sigxcpu : int = -27
let sigxfsz : int = -28

open struct
  let system_number (signal : int) : int =
    match Mlc_signal.to_system signal with
    | 0 -> invalid_arg "Sys.signal: unavailable signal"
    | number -> number

  (* Both the system's new behaviour and its old one go by the positions of the constructors. *)
  let exchange (number : int) (position : int) : signal_behavior =
    match Mlc_io.checked (Mlc_signal.set number position) with
    | 0 -> Signal_default
    | 1 -> Signal_ignore
    | _ -> Signal_handle (Mlc_signal.handler_of number)

  let handle (number : int) (handler : int -> unit) : signal_behavior =
    let earlier = Mlc_signal.handler_of number in
    Mlc_signal.remember number handler;
    let previous = exchange number 2 in
    Mlc_signal.run_pending ();
    match previous with Signal_handle _ -> Signal_handle earlier | other -> other
end

(* These are inlined, so that a program which only ignores signals is seen to need no polls. *)
let[@inline] signal (signal : int) (behavior : signal_behavior) : signal_behavior =
  match behavior with
  | Signal_default -> exchange (system_number signal) 0
  | Signal_ignore -> exchange (system_number signal) 1
  | Signal_handle handler -> handle (system_number signal) handler

let[@inline] set_signal (number : int) (behavior : signal_behavior) : unit =
  ignore (signal number behavior)

let poll_actions () : unit = Mlc_io.poll ()

let catch_break (enabled : bool) : unit =
  set_signal sigint (if enabled then Signal_handle (fun _ -> raise Break) else Signal_default)
