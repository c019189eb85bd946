(* mlc compiles the whole program at once, so no plugin can join it later: loading one always raises
   [Error]. The module is here for the many programs whose plugins are optional. *)

type linking_error =
  | Undefined_global of string
  | Unavailable_primitive of string
  | Uninitialized_global of string

type error =
  | Not_a_bytecode_file of string
  | Inconsistent_import of string
  | Unavailable_unit of string
  | Unsafe_file
  | Linking_error of string * linking_error
  | Corrupted_interface of string
  | Cannot_open_dynamic_library of exn
  | Library's_module_initializers_failed of exn
  | Inconsistent_implementation of string
  | Module_already_loaded of string
  | Private_library_cannot_implement_interface of string

exception Error of error

let error_message : error -> string = function
  | Cannot_open_dynamic_library cause -> "error loading shared library: " ^ Printexc.to_string cause
  | _ -> "the plugin cannot be loaded"

let () =
  Printexc.register_printer (function
    | Error error -> Some ("Dynlink.Error: " ^ error_message error)
    | _ -> None)

let is_native : bool = true

let adapt_filename (file : string) : string =
  let is_bytecode = Filename.check_suffix file ".cmo" || Filename.check_suffix file ".cma" in
  if is_bytecode then Filename.chop_extension file ^ ".cmxs" else file

let loadfile (file : string) : unit =
  let cause = Failure (file ^ ": a program that mlc compiled cannot load plugins") in
  raise (Error (Cannot_open_dynamic_library cause))

let loadfile_private : string -> unit = loadfile

(* These say what a plugin may use, so they have nothing to restrict. *)
let set_allowed_units (_ : string list) : unit = ()
let allow_only (_ : string list) : unit = ()
let prohibit (_ : string list) : unit = ()
let allow_unsafe_modules (_ : bool) : unit = ()

let public_dynamically_loaded_units () : string list = []
