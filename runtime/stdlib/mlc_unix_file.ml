(* Unix's files: their sizes, status, permissions, names and directories. *)

open Mlc_unix
open Mlc_call
open Mlc_unix_descriptor

type seek_command = SEEK_SET | SEEK_CUR | SEEK_END
type file_kind = S_REG | S_DIR | S_CHR | S_BLK | S_LNK | S_FIFO | S_SOCK
type access_permission = R_OK | W_OK | X_OK | F_OK
type dir_handle = directory

open struct
  external seek : file_descr -> int64 -> int -> int64 = "mlc_unix_seek"
  external resize_path : int64 -> string -> int = "mlc_unix_truncate"
  external resize : file_descr -> int64 -> int = "mlc_unix_ftruncate"
  external status_of_path : string -> reply = "mlc_unix_stat"
  external status_of_link : string -> reply = "mlc_unix_lstat"
  external status_of : file_descr -> reply = "mlc_unix_fstat"
  external set_times : float -> float -> string -> int = "mlc_unix_utimes"
  external set_mode_of_path : int -> string -> int = "mlc_unix_chmod"
  external set_mode : file_descr -> int -> int = "mlc_unix_fchmod"
  external set_owner_of_path : int -> int -> string -> int = "mlc_unix_chown"
  external set_owner : file_descr -> int -> int -> int = "mlc_unix_fchown"
  external test_access : int -> string -> int = "mlc_unix_access"
  external remove_name : string -> int = "mlc_unix_unlink"
  external change_name : string -> string -> int = "mlc_unix_rename"
  external add_name : int -> string -> string -> int = "mlc_unix_link"
  external add_symbolic_name : string -> string -> int = "mlc_unix_symlink"
  external target_of_link : string -> reply = "mlc_unix_readlink"
  external resolve : string -> reply = "mlc_unix_realpath"
  external make_fifo : int -> string -> int = "mlc_unix_mkfifo"
  external make_directory : int -> string -> int = "mlc_unix_mkdir"
  external remove_directory : string -> int = "mlc_unix_rmdir"
  external change_directory : string -> int = "mlc_unix_chdir"
  external change_root : string -> int = "mlc_unix_chroot"
  external current_directory : unit -> reply = "mlc_unix_getcwd"
  external open_stream : string -> int = "mlc_unix_opendir"
  external next_name : int array -> string = "mlc_unix_readdir"
  external rewind_stream : int array -> unit = "mlc_unix_rewinddir"
  external close_stream : int array -> unit = "mlc_unix_closedir"
end

(* ---- Sizes and status ---- *)

module LargeFile = struct
  let lseek (file : file_descr) (offset : int64) (origin : seek_command) : int64 =
    let reached = seek file offset (position origin) in
    if reached < 0L then check "lseek" (Int64.to_int reached);
    reached

  let truncate (path : string) (length : int64) : unit =
    on_path "truncate" path (resize_path length)

  let ftruncate (file : file_descr) (length : int64) : unit = check "ftruncate" (resize file length)

  type stats = {
    st_dev : int;
    st_ino : int;
    st_kind : file_kind;
    st_perm : file_perm;
    st_nlink : int;
    st_uid : int;
    st_gid : int;
    st_rdev : int;
    st_size : int64;
    st_atime : float;
    st_mtime : float;
    st_ctime : float;
  }

  open struct
    let stats (reply : reply) : stats =
      let field = number reply in
      { st_dev = field 0; st_ino = field 1; st_kind = constructor (field 2); st_perm = field 3;
        st_nlink = field 4; st_uid = field 5; st_gid = field 6; st_rdev = field 7;
        st_size = word reply 8; st_atime = real reply 9; st_mtime = real reply 10;
        st_ctime = real reply 11 }
  end

  let stat (path : string) : stats = stats (answer_on "stat" path status_of_path)
  let lstat (path : string) : stats = stats (answer_on "lstat" path status_of_link)
  let fstat (file : file_descr) : stats = stats (answer "fstat" (status_of file))
end

type stats = {
  st_dev : int;
  st_ino : int;
  st_kind : file_kind;
  st_perm : file_perm;
  st_nlink : int;
  st_uid : int;
  st_gid : int;
  st_rdev : int;
  st_size : int;
  st_atime : float;
  st_mtime : float;
  st_ctime : float;
}

open struct
  let narrow_size (call : string) (subject : string) (size : int64) : int =
    if size > Int64.of_int max_int then fail EOVERFLOW call subject else Int64.to_int size

  let narrow (call : string) (subject : string) (large : LargeFile.stats) : stats =
    let { LargeFile.st_dev; st_ino; st_kind; st_perm; st_nlink; st_uid; st_gid; st_rdev; st_size;
          st_atime; st_mtime; st_ctime } = large in
    { st_dev; st_ino; st_kind; st_perm; st_nlink; st_uid; st_gid; st_rdev;
      st_size = narrow_size call subject st_size; st_atime; st_mtime; st_ctime }
end

let lseek (file : file_descr) (offset : int) (origin : seek_command) : int =
  narrow_size "lseek" "" (LargeFile.lseek file (Int64.of_int offset) origin)

let truncate (path : string) (length : int) : unit = LargeFile.truncate path (Int64.of_int length)

let ftruncate (file : file_descr) (length : int) : unit =
  LargeFile.ftruncate file (Int64.of_int length)

let stat (path : string) : stats = narrow "stat" path (LargeFile.stat path)
let lstat (path : string) : stats = narrow "lstat" path (LargeFile.lstat path)
let fstat (file : file_descr) : stats = narrow "fstat" "" (LargeFile.fstat file)

let utimes (path : string) (accessed : float) (modified : float) : unit =
  on_path "utimes" path (set_times accessed modified)

(* ---- Permissions ---- *)

let chmod (path : string) (mode : file_perm) : unit = on_path "chmod" path (set_mode_of_path mode)
let fchmod (file : file_descr) (mode : file_perm) : unit = check "fchmod" (set_mode file mode)

let chown (path : string) (user : int) (group : int) : unit =
  on_path "chown" path (set_owner_of_path user group)

let fchown (file : file_descr) (user : int) (group : int) : unit =
  check "fchown" (set_owner file user group)

external umask : file_perm -> file_perm = "mlc_unix_umask"

let access (path : string) (wanted : access_permission list) : unit =
  on_path "access" path (test_access (bits wanted))

(* ---- Names ---- *)

let unlink (path : string) : unit = on_path "unlink" path remove_name

let rename (source : string) (target : string) : unit =
  on_path "rename" source (fun source -> check_path "rename" target; change_name source target)

let link ?(follow : bool option) (source : string) (target : string) : unit =
  check_path "link" source;
  on_path "link" target (add_name (Option.fold follow ~none:(-1) ~some:Bool.to_int) source)

let symlink ?to_dir:(_ : bool option) (source : string) (target : string) : unit =
  check_path "symlink" source;
  on_path "symlink" target (add_symbolic_name source)

let has_symlink () : bool = true
let readlink (path : string) : string = text (answer_on "readlink" path target_of_link) 0
let realpath (path : string) : string = text (answer_on "realpath" path resolve) 0
let mkfifo (path : string) (mode : file_perm) : unit = on_path "mkfifo" path (make_fifo mode)

(* ---- Directories ---- *)

let mkdir (path : string) (mode : file_perm) : unit = on_path "mkdir" path (make_directory mode)
let rmdir (path : string) : unit = on_path "rmdir" path remove_directory
let chdir (path : string) : unit = on_path "chdir" path change_directory
let chroot (path : string) : unit = on_path "chroot" path change_root
let getcwd () : string = text (answer "getcwd" (current_directory ())) 0

let opendir (path : string) : dir_handle =
  check_path "opendir" path;
  { stream = [| checked_on "opendir" path (open_stream path) |] }

open struct
  let stream_of (call : string) (directory : dir_handle) : int array =
    if directory.stream.(0) = 0 then fail EBADF call "" else directory.stream
end

let readdir (directory : dir_handle) : string =
  match next_name (stream_of "readdir" directory) with "" -> raise End_of_file | name -> name

let rewinddir (directory : dir_handle) : unit = rewind_stream (stream_of "rewinddir" directory)

let closedir (directory : dir_handle) : unit = close_stream (stream_of "closedir" directory)
