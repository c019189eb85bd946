(* Unix with labelled arguments. *)

include Unix

let execv ~(prog : string) ~(args : string array) : 'a = execv prog args
let execve ~(prog : string) ~(args : string array) ~(env : string array) : 'a = execve prog args env
let execvp ~(prog : string) ~(args : string array) : 'a = execvp prog args

let execvpe ~(prog : string) ~(args : string array) ~(env : string array) : 'a =
  execvpe prog args env

let waitpid ~(mode : wait_flag list) (child : int) : int * process_status = waitpid mode child

let openfile (path : string) ~(mode : open_flag list) ~(perm : file_perm) : file_descr =
  openfile path mode perm

let read (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) : int = read file buf pos len

let read_bigarray (file : file_descr)
    ~(buf : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) ~(pos : int)
    ~(len : int) : int =
  read_bigarray file buf pos len

let write (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) : int =
  write file buf pos len

let write_bigarray (file : file_descr)
    ~(buf : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) ~(pos : int)
    ~(len : int) : int =
  write_bigarray file buf pos len

let single_write (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) : int =
  single_write file buf pos len

let write_substring (file : file_descr) ~(buf : string) ~(pos : int) ~(len : int) : int =
  write_substring file buf pos len

let single_write_substring (file : file_descr) ~(buf : string) ~(pos : int) ~(len : int) : int =
  single_write_substring file buf pos len

let single_write_bigarray (file : file_descr)
    ~(buf : ('a, Bigarray.int8_unsigned_elt, Bigarray.c_layout) Bigarray.Array1.t) ~(pos : int)
    ~(len : int) : int =
  single_write_bigarray file buf pos len

let map_file (file : file_descr) ?(pos : int64 option) ~(kind : ('a, 'e) Bigarray.kind)
    ~(layout : 'l Bigarray.layout) ~(shared : bool) ~(dims : int array) :
    ('a, 'e, 'l) Bigarray.Genarray.t =
  map_file file ?pos kind layout shared dims

let lseek (file : file_descr) (offset : int) ~(mode : seek_command) : int = lseek file offset mode
let truncate (path : string) ~(len : int) : unit = truncate path len
let ftruncate (file : file_descr) ~(len : int) : unit = ftruncate file len

module LargeFile = struct
  include LargeFile

  let lseek (file : file_descr) (offset : int64) ~(mode : seek_command) : int64 =
    lseek file offset mode

  let truncate (path : string) ~(len : int64) : unit = truncate path len
  let ftruncate (file : file_descr) ~(len : int64) : unit = ftruncate file len
end

let rename ~(src : string) ~(dst : string) : unit = rename src dst
let link ?(follow : bool option) ~(src : string) ~(dst : string) : unit = link ?follow src dst
let chmod (path : string) ~(perm : file_perm) : unit = chmod path perm
let fchmod (file : file_descr) ~(perm : file_perm) : unit = fchmod file perm
let chown (path : string) ~(uid : int) ~(gid : int) : unit = chown path uid gid
let fchown (file : file_descr) ~(uid : int) ~(gid : int) : unit = fchown file uid gid
let access (path : string) ~(perm : access_permission list) : unit = access path perm

let dup2 ?(cloexec : bool option) ~(src : file_descr) ~(dst : file_descr) : unit =
  dup2 ?cloexec src dst

let mkdir (path : string) ~(perm : file_perm) : unit = mkdir path perm
let mkfifo (path : string) ~(perm : file_perm) : unit = mkfifo path perm

let create_process ~(prog : string) ~(args : string array) ~(stdin : file_descr)
    ~(stdout : file_descr) ~(stderr : file_descr) : int =
  create_process prog args stdin stdout stderr

let create_process_env ~(prog : string) ~(args : string array) ~(env : string array)
    ~(stdin : file_descr) ~(stdout : file_descr) ~(stderr : file_descr) : int =
  create_process_env prog args env stdin stdout stderr

let open_process_full (command : string) ~(env : string array)
    : in_channel * out_channel * in_channel =
  open_process_full command env

let symlink ?(to_dir : bool option) ~(src : string) ~(dst : string) : unit = symlink ?to_dir src dst

let select ~(read : file_descr list) ~(write : file_descr list) ~(except : file_descr list)
    ~(timeout : float) : file_descr list * file_descr list * file_descr list =
  select read write except timeout

let lockf (file : file_descr) ~(mode : lock_command) ~(len : int) : unit = lockf file mode len
let kill ~(pid : int) ~(signal : int) : unit = kill pid signal

let sigprocmask ~(mode : sigprocmask_command) (signals : int list) : int list =
  sigprocmask mode signals

let utimes (path : string) ~(access : float) ~(modif : float) : unit = utimes path access modif

let socket ?(cloexec : bool option) ~(domain : socket_domain) ~(kind : socket_type)
    ~(protocol : int) : file_descr =
  socket ?cloexec domain kind protocol

let socketpair ?(cloexec : bool option) ~(domain : socket_domain) ~(kind : socket_type)
    ~(protocol : int) : file_descr * file_descr =
  socketpair ?cloexec domain kind protocol

let bind (file : file_descr) ~(addr : sockaddr) : unit = bind file addr
let connect (file : file_descr) ~(addr : sockaddr) : unit = connect file addr
let listen (file : file_descr) ~(max : int) : unit = listen file max
let shutdown (file : file_descr) ~(mode : shutdown_command) : unit = shutdown file mode

let recv (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) ~(mode : msg_flag list)
    : int =
  recv file buf pos len mode

let recvfrom (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) ~(mode : msg_flag list)
    : int * sockaddr =
  recvfrom file buf pos len mode

let send (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) ~(mode : msg_flag list)
    : int =
  send file buf pos len mode

let send_substring (file : file_descr) ~(buf : string) ~(pos : int) ~(len : int)
    ~(mode : msg_flag list) : int =
  send_substring file buf pos len mode

let sendto (file : file_descr) ~(buf : bytes) ~(pos : int) ~(len : int) ~(mode : msg_flag list)
    ~(addr : sockaddr) : int =
  sendto file buf pos len mode addr

let sendto_substring (file : file_descr) ~(buf : string) ~(pos : int) ~(len : int)
    ~(mode : msg_flag list) (target : sockaddr) : int =
  sendto_substring file buf pos len mode target

let establish_server (serve : in_channel -> out_channel -> unit) ~(addr : sockaddr) : unit =
  establish_server serve addr

let getservbyname (name : string) ~(protocol : string) : service_entry = getservbyname name protocol
let getservbyport (port : int) ~(protocol : string) : service_entry = getservbyport port protocol

let tcsetattr (file : file_descr) ~(mode : setattr_when) (settings : terminal_io) : unit =
  tcsetattr file mode settings

let tcsendbreak (file : file_descr) ~(duration : int) : unit = tcsendbreak file duration
let tcflush (file : file_descr) ~(mode : flush_queue) : unit = tcflush file mode
let tcflow (file : file_descr) ~(mode : flow_action) : unit = tcflow file mode
