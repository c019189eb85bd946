(* Unix's processes: their environment, starting them, talking to them, and their signals. *)

open Mlc_unix
open Mlc_call
open Mlc_unix_descriptor

type process_status = WEXITED of int | WSIGNALED of int | WSTOPPED of int
type wait_flag = WNOHANG | WUNTRACED
type sigprocmask_command = SIG_SETMASK | SIG_BLOCK | SIG_UNBLOCK

open struct
  external is_privileged : unit -> bool = "mlc_system_is_privileged"
  external all_variables : unit -> reply = "mlc_unix_environment"
  external variable : string -> reply = "mlc_unix_getenv"
  external bind_variable : string -> int = "mlc_unix_putenv"
  external new_session : unit -> int = "mlc_unix_setsid"
  external has_spawned_domains : unit -> bool = "mlc_domain_was_spawned"
  external split_process : unit -> int = "mlc_unix_fork"
  external stop : int -> unit = "mlc_unix_exit"
  external add_niceness : int -> reply = "mlc_unix_nice"
  external replace_program : string -> bool -> string -> bool -> string -> int = "mlc_unix_execute"
  external wait_for : int -> int -> reply = "mlc_unix_wait"
  external send_signal : int -> int -> int = "mlc_unix_kill"
  external change_mask : int -> int array -> reply = "mlc_unix_change_mask"
  external pending_signals : unit -> reply = "mlc_unix_pending_signals"
  external suspend : int array -> unit = "mlc_unix_suspend"

  external start_program :
    string -> string -> bool -> string -> file_descr -> file_descr -> file_descr -> int
    = "mlc_unix_spawn"
end

(* ---- The environment ---- *)

let unsafe_environment () : string array = rest text (all_variables ()) 0
let environment () : string array = if is_privileged () then [||] else unsafe_environment ()
let unsafe_getenv (name : string) : string = text (found (variable (findable name))) 0
let getenv (name : string) : string = Sys.getenv name

let putenv (name : string) (value : string) : unit =
  let binding = name ^ "=" ^ value in
  if not (is_c_string binding) then fail EINVAL "putenv" name;
  ignore (checked_on "putenv" name (bind_variable binding))

(* ---- This process ---- *)

external getpid : unit -> int = "mlc_unix_getpid"
external getppid : unit -> int = "mlc_unix_getppid"

let setsid () : int = checked "setsid" (new_session ())
let nice (increment : int) : int = number (answer "nice" (add_niceness increment)) 0

let fork () : int =
  if Mlc_shared.has_domains () && has_spawned_domains () then
    failwith "Unix.fork may not be called after any domain has been spawned";
  checked "fork" (split_process ())

let _exit (status : int) : 'a = stop status; raise Exit (* Not reached. *)

(* ---- Other programs ---- *)

open struct
  (* Checks all that C will see, and gives [action] each list with a zero byte after every item.
     With no environment, the program inherits this one's. *)
  let launch (call : string) (program : string) (arguments : string array)
      (environment : string array option) (action : string -> bool -> string -> int) : int =
    let join items =
      Array.iter (fun item -> if not (is_c_string item) then fail EINVAL call item) items;
      String.concat "\000" (Array.to_list items @ [ "" ])
    in
    check_path call program;
    let arguments = join arguments in
    let variables = join (Option.value environment ~default:[||]) in
    checked_on call program (action arguments (Option.is_none environment) variables)

  let execute (call : string) ~(searches : bool) (program : string) (arguments : string array)
      (environment : string array option) : 'a =
    ignore (launch call program arguments environment (replace_program program searches));
    raise Exit (* Not reached. *)

  let spawn (program : string) (arguments : string array) (environment : string array option)
      (input : file_descr) (output : file_descr) (errors : file_descr) : int =
    launch "create_process" program arguments environment (fun arguments inherits variables ->
        start_program program arguments inherits variables input output errors)

  let wait_as (call : string) (flags : wait_flag list) (child : int) : int * process_status =
    poll ();
    let reply = answer call (wait_for (bits flags) child) in
    let detail = number reply 2 in
    poll ();
    ( number reply 0,
      match number reply 1 with 0 -> WEXITED detail | 1 -> WSIGNALED detail | _ -> WSTOPPED detail )

  let in_shell (run : string -> string array -> 'a) (command : string) : 'a =
    run "/bin/sh" [| "/bin/sh"; "-c"; command |]
end

let execv (program : string) (arguments : string array) : 'a =
  execute "execv" ~searches:false program arguments None

let execve (program : string) (arguments : string array) (environment : string array) : 'a =
  execute "execve" ~searches:false program arguments (Some environment)

let execvp (program : string) (arguments : string array) : 'a =
  execute "execvp" ~searches:true program arguments None

let execvpe (program : string) (arguments : string array) (environment : string array) : 'a =
  execute "execvpe" ~searches:true program arguments (Some environment)

let wait () : int * process_status = wait_as "wait" [] (-1)
let waitpid (flags : wait_flag list) (child : int) : int * process_status =
  wait_as "waitpid" flags child

let create_process (program : string) (arguments : string array) (input : file_descr)
    (output : file_descr) (errors : file_descr) : int =
  spawn program arguments None input output errors

let create_process_env (program : string) (arguments : string array) (environment : string array)
    (input : file_descr) (output : file_descr) (errors : file_descr) : int =
  spawn program arguments (Some environment) input output errors

open struct
  let final_status (child : int) : process_status =
    snd (despite_signals (fun () -> waitpid [] child))
end

let system (command : string) : process_status =
  final_status (in_shell create_process command stdin stdout stderr)

(* ---- Programs at the other end of channels ---- *)

open struct
  (* Our ends of a child's standard output, input and error, where these are pipes. *)
  type pipes = in_channel option * out_channel option * in_channel option

  let children : (pipes * int) list ref = ref []

  (* [wanted] says which of the child's output, input and error are to be pipes. *)
  let connect (program : string) (arguments : string array) (environment : string array option)
      (wanted : bool * bool * bool) : pipes =
    let ours = ref [] and theirs = ref [] in
    let new_pipe ~we_read =
      let exit, entry = pipe ~cloexec:true () in
      let our_end, their_end = if we_read then (exit, entry) else (entry, exit) in
      ours := our_end :: !ours;
      theirs := their_end :: !theirs;
      (Some our_end, their_end)
    in
    let start () =
      let wants_output, wants_input, wants_errors = wanted in
      let from_output, output = if wants_output then new_pipe ~we_read:true else (None, stdout) in
      let to_input, input = if wants_input then new_pipe ~we_read:false else (None, stdin) in
      let from_errors, errors = if wants_errors then new_pipe ~we_read:true else (None, stderr) in
      let child = spawn program arguments environment input output errors in
      let reader = Option.map in_channel_of_descr in
      ((reader from_output, Option.map out_channel_of_descr to_input, reader from_errors), child)
    in
    match start () with
    | pipes, child ->
      List.iter close !theirs;
      Mlc_shared.update children (List.cons (pipes, child));
      pipes
    | exception failure ->
      List.iter close (!ours @ !theirs);
      raise failure

  let child_of (call : string) (pipes : pipes) : int =
    match List.assoc_opt pipes !children with Some child -> child | None -> fail EBADF call ""

  let disconnect (call : string) ((output, input, errors) as pipes : pipes) : process_status =
    let child = child_of call pipes in
    Mlc_shared.update children (List.remove_assoc pipes);
    Option.iter close_in output;
    (* The child may have gone without reading everything. *)
    (try Option.iter close_out input with Sys_error _ -> ());
    Option.iter close_in errors;
    final_status child
end

let open_process_args_in (program : string) (arguments : string array) : in_channel =
  let output, _, _ = connect program arguments None (true, false, false) in
  Option.get output

let open_process_args_out (program : string) (arguments : string array) : out_channel =
  let _, input, _ = connect program arguments None (false, true, false) in
  Option.get input

let open_process_args (program : string) (arguments : string array) : in_channel * out_channel =
  let output, input, _ = connect program arguments None (true, true, false) in
  (Option.get output, Option.get input)

let open_process_args_full (program : string) (arguments : string array)
    (environment : string array) : in_channel * out_channel * in_channel =
  let output, input, errors = connect program arguments (Some environment) (true, true, true) in
  (Option.get output, Option.get input, Option.get errors)

let open_process_in (command : string) : in_channel = in_shell open_process_args_in command
let open_process_out (command : string) : out_channel = in_shell open_process_args_out command
let open_process (command : string) : in_channel * out_channel = in_shell open_process_args command

let open_process_full (command : string) (environment : string array) :
    in_channel * out_channel * in_channel =
  in_shell open_process_args_full command environment

let process_in_pid (output : in_channel) : int = child_of "process_in_pid" (Some output, None, None)

let process_out_pid (input : out_channel) : int =
  child_of "process_out_pid" (None, Some input, None)

let process_pid ((output, input) : in_channel * out_channel) : int =
  child_of "process_pid" (Some output, Some input, None)

let process_full_pid ((output, input, errors) : in_channel * out_channel * in_channel) : int =
  child_of "process_full_pid" (Some output, Some input, Some errors)

let close_process_in (output : in_channel) : process_status =
  disconnect "close_process_in" (Some output, None, None)

let close_process_out (input : out_channel) : process_status =
  disconnect "close_process_out" (None, Some input, None)

let close_process ((output, input) : in_channel * out_channel) : process_status =
  disconnect "close_process" (Some output, Some input, None)

let close_process_full ((output, input, errors) : in_channel * out_channel * in_channel) :
    process_status =
  disconnect "close_process_full" (Some output, Some input, Some errors)

(* ---- Signals. The handler of one that these let through has run by the time they return. ---- *)

let kill (process : int) (signal : int) : unit =
  check "kill" (send_signal process signal);
  poll ()

let sigprocmask (command : sigprocmask_command) (signals : int list) : int list =
  poll ();
  let previous = answer "sigprocmask" (change_mask (position command) (Array.of_list signals)) in
  poll ();
  Array.to_list (rest number previous 0)

let sigpending () : int list =
  Array.to_list (rest number (answer "sigpending" (pending_signals ())) 0)

let sigsuspend (blocked : int list) : unit =
  poll ();
  suspend (Array.of_list blocked);
  poll ()

let pause () : unit = sigsuspend (sigprocmask SIG_BLOCK [])
