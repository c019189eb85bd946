(* Unix's descriptors: opening, reading, writing, copying and locking them, and waiting for them. *)

open Mlc_unix
open Mlc_call

type open_flag =
  | O_RDONLY | O_WRONLY | O_RDWR | O_NONBLOCK | O_APPEND | O_CREAT | O_TRUNC | O_EXCL | O_NOCTTY
  | O_DSYNC | O_SYNC | O_RSYNC | O_SHARE_DELETE | O_CLOEXEC | O_KEEPEXEC

type file_perm = int
type lock_command = F_ULOCK | F_LOCK | F_TLOCK | F_TEST | F_RLOCK | F_TRLOCK

open struct
  external open_path : string -> int -> int -> int = "mlc_unix_open"
  external close_descriptor : file_descr -> int = "mlc_unix_close"
  external synchronise : file_descr -> int = "mlc_unix_fsync"
  external read_once : file_descr -> bytes -> int -> int -> int = "mlc_unix_read"
  external write_once : file_descr -> bytes -> int -> int -> int = "mlc_unix_write"
  external read_outside : file_descr -> 'block -> int -> int -> int = "mlc_value_bigarray_read"
  external write_outside : file_descr -> 'block -> int -> int -> int = "mlc_value_bigarray_write"
  external require_stream : file_descr -> int = "mlc_unix_require_stream"
  external new_in_channel : file_descr -> bool -> in_channel = "mlc_channel_of_descriptor"
  external new_out_channel : file_descr -> bool -> out_channel = "mlc_channel_of_descriptor"
  external source_of : in_channel -> int = "mlc_channel_descriptor"
  external target_of : out_channel -> int = "mlc_channel_descriptor"
  external duplicate : file_descr -> bool -> int = "mlc_unix_duplicate"
  external duplicate_to : file_descr -> file_descr -> bool -> int = "mlc_unix_duplicate_to"
  external make_nonblocking : file_descr -> bool -> int = "mlc_unix_set_nonblocking"
  external make_close_on_exec : file_descr -> bool -> int = "mlc_unix_set_close_on_exec"
  external new_pipe : bool -> reply = "mlc_unix_pipe"
  external wait_for_sets : int -> bytes -> float -> int = "mlc_unix_select"
  external lock : file_descr -> int -> int -> int = "mlc_unix_lock"
end

let stdin : file_descr = descriptor 0
let stdout : file_descr = descriptor 1
let stderr : file_descr = descriptor 2

let openfile (path : string) (flags : open_flag list) (permissions : file_perm) : file_descr =
  check_path "open" path;
  poll ();
  descriptor (checked_on "open" path (open_path path (bits flags) permissions))

let close (file : file_descr) : unit = check "close" (close_descriptor file)
let fsync (file : file_descr) : unit = check "fsync" (synchronise file)

external isatty : file_descr -> bool = "mlc_unix_is_terminal"

(* ---- Reading and writing ---- *)

open struct
  (* [write] takes a start and a length. *)
  let write_some (call : string) (write : int -> int -> int) (start : int) (length : int) : int =
    if length = 0 then 0 else (poll (); checked call (write start length))

  (* Stops early only if the descriptor, having taken something, would block. *)
  let write_all (call : string) (write : int -> int -> int) (start : int) (length : int) : int =
    let rec from written =
      if written = length then written
      else begin
        poll ();
        let count = write (start + written) (at_most_a_block (length - written)) in
        if count < 0 && written > 0 && error_of_code (-count) = EAGAIN then written
        else from (written + checked call count)
      end
    in
    from 0
end

let read (file : file_descr) (bytes : bytes) (start : int) (length : int) : int =
  check_range "Unix.read" ~size:(Bytes.length bytes) start length;
  poll ();
  checked "read" (read_once file bytes start (at_most_a_block length))

let write (file : file_descr) (bytes : bytes) (start : int) (length : int) : int =
  check_range "Unix.write" ~size:(Bytes.length bytes) start length;
  write_all "write" (write_once file bytes) start length

let single_write (file : file_descr) (bytes : bytes) (start : int) (length : int) : int =
  check_range "Unix.single_write" ~size:(Bytes.length bytes) start length;
  write_some "single_write" (write_once file bytes) start (at_most_a_block length)

let write_substring (file : file_descr) (text : string) (start : int) (length : int) : int =
  write file (Bytes.unsafe_of_string text) start length

let single_write_substring (file : file_descr) (text : string) (start : int) (length : int) : int =
  single_write file (Bytes.unsafe_of_string text) start length

let read_bigarray (file : file_descr)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : int =
  check_range "Unix.read_bigarray" ~size:(Bigarray.Array1.dim array) start length;
  poll ();
  checked "read_bigarray" (read_outside file (Mlc_bigarray.block array) start length)

let write_bigarray (file : file_descr)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : int =
  check_range "Unix.write_bigarray" ~size:(Bigarray.Array1.dim array) start length;
  write_all "write_bigarray" (write_outside file (Mlc_bigarray.block array)) start length

let single_write_bigarray (file : file_descr)
    (array : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) (start : int)
    (length : int) : int =
  check_range "Unix.single_write_bigarray" ~size:(Bigarray.Array1.dim array) start length;
  write_some "write_bigarray" (write_outside file (Mlc_bigarray.block array)) start length

(* ---- Channels ---- *)

let in_channel_of_descr (file : file_descr) : in_channel =
  check "in_channel_of_descr" (require_stream file);
  new_in_channel file false

let out_channel_of_descr (file : file_descr) : out_channel =
  check "out_channel_of_descr" (require_stream file);
  new_out_channel file true

let descr_of_in_channel (source : in_channel) : file_descr =
  descriptor (Mlc_io.checked (source_of source))

let descr_of_out_channel (out : out_channel) : file_descr =
  descriptor (Mlc_io.checked (target_of out))

(* ---- Copies and flags ---- *)

let dup ?(cloexec : bool = false) (file : file_descr) : file_descr =
  descriptor (checked "dup" (duplicate file cloexec))

let dup2 ?(cloexec : bool option) (source : file_descr) (target : file_descr) : unit =
  if source <> target then check "dup2" (duplicate_to source target (cloexec = Some true))
  else Option.iter (fun is_on -> check "dup2" (make_close_on_exec target is_on)) cloexec

let set_nonblock (file : file_descr) : unit = check "set_nonblock" (make_nonblocking file true)
let clear_nonblock (file : file_descr) : unit = check "clear_nonblock" (make_nonblocking file false)

let set_close_on_exec (file : file_descr) : unit =
  check "set_close_on_exec" (make_close_on_exec file true)

let clear_close_on_exec (file : file_descr) : unit =
  check "clear_close_on_exec" (make_close_on_exec file false)

let pipe ?(cloexec : bool = false) () : file_descr * file_descr =
  let ends = answer "pipe" (new_pipe cloexec) in
  (descriptor (number ends 0), descriptor (number ends 1))

(* ---- Waiting ---- *)

let select (reading : file_descr list) (writing : file_descr list) (urgent : file_descr list)
    (timeout : float) : file_descr list * file_descr list * file_descr list =
  (* Three of C's sets, one after another, each with a bit for every descriptor. *)
  let set_bytes = 128 in
  let sets = Bytes.make (3 * set_bytes) '\000' and limit = ref 0 in
  let byte set file = (set * set_bytes) + (number_of file lsr 3) in
  let bit file = 1 lsl (number_of file land 7) in
  let add set file =
    if number_of file < 0 || number_of file >= 8 * set_bytes then fail EINVAL "select" "";
    limit := max !limit (number_of file + 1);
    Bytes.set_uint8 sets (byte set file) (Bytes.get_uint8 sets (byte set file) lor bit file)
  in
  (* OCaml reverses each list. *)
  let ready set files =
    let is_ready file = Bytes.get_uint8 sets (byte set file) land bit file <> 0 in
    List.fold_left (fun ready file -> if is_ready file then file :: ready else ready) [] files
  in
  List.iter (add 0) reading;
  List.iter (add 1) writing;
  List.iter (add 2) urgent;
  poll ();
  check "select" (wait_for_sets !limit sets timeout);
  (ready 0 reading, ready 1 writing, ready 2 urgent)

let lockf (file : file_descr) (command : lock_command) (length : int) : unit =
  poll ();
  check "lockf" (lock file (position command) length)
