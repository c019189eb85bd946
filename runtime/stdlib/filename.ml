(* File names, by Unix's rules. *)

let current_dir_name : string = "."
let parent_dir_name : string = ".."
let dir_sep : string = "/"
let null : string = "/dev/null"

open struct
  (* Moves back from [limit] over the characters that pass the test. *)
  let rec back_while (test : char -> bool) (path : string) (limit : int) : int =
    if limit > 0 && test path.[limit - 1] then back_while test path (limit - 1) else limit

  let back_over_slashes (path : string) (limit : int) : int =
    back_while (fun c -> c = '/') path limit

  let back_over_name (path : string) (limit : int) : int = back_while (fun c -> c <> '/') path limit

  let without_last (count : int) (path : string) : string =
    String.sub path 0 (String.length path - count)
end

let concat (folder : string) (name : string) : string =
  if folder = "" || String.ends_with ~suffix:"/" folder then folder ^ name else folder ^ "/" ^ name

let is_relative (path : string) : bool = not (String.starts_with ~prefix:"/" path)

let is_implicit (path : string) : bool =
  not (List.exists (fun prefix -> String.starts_with ~prefix path) [ "/"; "./"; "../" ])

let basename (path : string) : string =
  let stop = back_over_slashes path (String.length path) in
  let start = back_over_name path stop in
  if path = "" then "." else if stop = 0 then "/" else String.sub path start (stop - start)

let dirname (path : string) : string =
  let name_start = back_over_name path (back_over_slashes path (String.length path)) in
  match back_over_slashes path name_start with
  | 0 -> if is_relative path then "." else "/"
  | stop -> String.sub path 0 stop

(* ---- Suffixes ---- *)

let check_suffix (path : string) (suffix : string) : bool = String.ends_with ~suffix path

let chop_suffix_opt ~(suffix : string) (path : string) : string option =
  if check_suffix path suffix then Some (without_last (String.length suffix) path) else None

let chop_suffix (path : string) (suffix : string) : string =
  match chop_suffix_opt ~suffix path with
  | Some stem -> stem
  | None -> invalid_arg "Filename.chop_suffix"

(* Dots at the start of a name begin no extension. *)
let extension (path : string) : string =
  let length = String.length path in
  let name_start = back_over_name path length in
  let after_dot = back_while (fun c -> c <> '.') path length in
  if back_while (fun c -> c = '.') path after_dot <= name_start then ""
  else String.sub path (after_dot - 1) (length - after_dot + 1)

let remove_extension (path : string) : string = without_last (String.length (extension path)) path

let chop_extension (path : string) : string =
  if extension path = "" then invalid_arg "Filename.chop_extension" else remove_extension path

(* ---- Shell commands ---- *)

let quote (word : string) : string =
  "'" ^ String.concat "'\\''" (String.split_on_char '\'' word) ^ "'"

let quote_command (program : string) ?(stdin : string option) ?(stdout : string option)
    ?(stderr : string option) (arguments : string list) : string =
  let redirect operator = function None -> "" | Some path -> operator ^ quote path in
  String.concat " " (List.map quote (program :: arguments))
  ^ redirect " <" stdin ^ redirect " >" stdout
  ^ if stderr <> None && stderr = stdout then " 2>&1" else redirect " 2>" stderr

(* ---- Temporary files ---- *)

open struct
  external entropy : unit -> int = "mlc_system_entropy"

  let temporary_folder : string Domain.DLS.key =
    let initial = Option.value (Sys.getenv_opt "TMPDIR") ~default:"/tmp" in
    Domain.DLS.new_key ~split_from_parent:Fun.id (fun () -> initial)

  (* [create] fails if the name is taken, and then gets another. *)
  let with_fresh_name (folder : string) (prefix : string) (suffix : string)
      (create : string -> 'a) : string * 'a =
    let rec attempt retries =
      let path =
        concat folder (Printf.sprintf "%s%06x%s" prefix (entropy () land 0xFFFFFF) suffix)
      in
      try (path, create path) with Sys_error _ when retries > 0 -> attempt (retries - 1)
    in
    attempt 20
end

let get_temp_dir_name () : string = Domain.DLS.get temporary_folder
let set_temp_dir_name (folder : string) : unit = Domain.DLS.set temporary_folder folder

let open_temp_file ?(mode : open_flag list = []) ?(perms : int = 0o600)
    ?(temp_dir : string = get_temp_dir_name ()) (prefix : string) (suffix : string) :
    string * out_channel =
  with_fresh_name temp_dir prefix suffix
    (open_out_gen (Open_wronly :: Open_creat :: Open_excl :: mode) perms)

let temp_file ?(temp_dir : string option) (prefix : string) (suffix : string) : string =
  let path, channel = open_temp_file ?temp_dir prefix suffix in
  close_out channel;
  path

let temp_dir ?(temp_dir : string = get_temp_dir_name ()) ?(perms : int = 0o700) (prefix : string)
    (suffix : string) : string =
  fst (with_fresh_name temp_dir prefix suffix (fun path -> Sys.mkdir path perms))
