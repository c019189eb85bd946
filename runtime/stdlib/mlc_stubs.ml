(* What C stubs need of the library. A program has this module only if one of its stubs may allocate,
   raise or call back. *)

type value

external cast : 'a -> 'b = "%identity"
external note_raised : exn -> unit = "mlc_value_callback_raised"
external poll : unit -> unit = "mlc_poll"

(* Every call from C into ML comes through here. *)
let[@hook "callback"] callback (count : value) (f : value) (a : value) (b : value) (c : value) :
    value =
  try
    match (cast count : int) with
    | 1 -> (cast f : value -> value) a
    | 2 -> (cast f : value -> value -> value) a b
    | _ -> (cast f : value -> value -> value -> value) a b c
  with failure ->
    note_raised failure;
    cast ()

let read (source : in_channel) (most : int) : bytes =
  let room = Bytes.create most in
  Bytes.sub room 0 (input source room 0 most)

let () =
  Callback.register_exception "Division_by_zero" Division_by_zero;
  Callback.register_exception "End_of_file" End_of_file;
  Callback.register_exception "Failure" (Failure "");
  Callback.register_exception "Invalid_argument" (Invalid_argument "");
  Callback.register_exception "Not_found" Not_found;
  Callback.register_exception "Sys_blocked_io" Sys_blocked_io;
  Callback.register_exception "Sys_error" (Sys_error "");
  Callback.register "Mlc_stubs.describe" Mlc_exit.exception_text;
  Callback.register "Mlc_stubs.flush" (fun out () -> flush out);
  Callback.register "Mlc_stubs.poll" poll;
  Callback.register "Mlc_stubs.read" read;
  Callback.register "Mlc_stubs.write" output_string
