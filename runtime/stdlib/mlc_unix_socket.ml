(* Unix's sockets: their addresses, connections, messages and options. *)

open Mlc_unix
open Mlc_call
open Mlc_unix_descriptor

type socket_domain = PF_UNIX | PF_INET | PF_INET6
type socket_type = SOCK_STREAM | SOCK_DGRAM | SOCK_RAW | SOCK_SEQPACKET
type sockaddr = ADDR_UNIX of string | ADDR_INET of inet_addr * int
type shutdown_command = SHUTDOWN_RECEIVE | SHUTDOWN_SEND | SHUTDOWN_ALL
type msg_flag = MSG_OOB | MSG_DONTROUTE | MSG_PEEK

type socket_bool_option =
  | SO_DEBUG | SO_BROADCAST | SO_REUSEADDR | SO_KEEPALIVE | SO_DONTROUTE | SO_OOBINLINE
  | SO_ACCEPTCONN | TCP_NODELAY | IPV6_ONLY | SO_REUSEPORT

type socket_int_option = SO_SNDBUF | SO_RCVBUF | SO_ERROR | SO_TYPE | SO_RCVLOWAT | SO_SNDLOWAT
type socket_optint_option = SO_LINGER
type socket_float_option = SO_RCVTIMEO | SO_SNDTIMEO

open struct
  external parse_host : string -> string = "mlc_unix_parse_host"
  external print_host : inet_addr -> reply = "mlc_unix_print_host"
  external path_room : unit -> int = "mlc_unix_socket_path_room"
  external new_socket : int -> int -> int -> bool -> int = "mlc_unix_socket"
  external new_pair : int -> int -> int -> bool -> reply = "mlc_unix_socketpair"
  external bind_to : file_descr -> string -> int -> int = "mlc_unix_bind"
  external connect_to : file_descr -> string -> int -> int = "mlc_unix_connect"
  external start_listening : file_descr -> int -> int = "mlc_unix_listen"
  external next_connection : file_descr -> bool -> reply = "mlc_unix_accept"
  external shut : file_descr -> int -> int = "mlc_unix_shutdown"
  external name_of : file_descr -> bool -> reply = "mlc_unix_socket_name"
  external receive : file_descr -> bytes -> int -> int -> int -> int = "mlc_unix_receive"
  external transmit : file_descr -> bytes -> int -> int -> int -> int = "mlc_unix_send"
  external get_integer : file_descr -> int -> reply = "mlc_unix_get_integer_option"
  external set_integer : file_descr -> int -> int -> int = "mlc_unix_set_integer_option"
  external get_linger : file_descr -> reply = "mlc_unix_get_linger"
  external set_linger : file_descr -> bool -> int -> int = "mlc_unix_set_linger"
  external get_timeout : file_descr -> int -> reply = "mlc_unix_get_timeout"
  external set_timeout : file_descr -> int -> float -> int = "mlc_unix_set_timeout"

  external receive_from : file_descr -> bytes -> int -> int -> int -> reply
    = "mlc_unix_receive_from"

  external transmit_to : file_descr -> bytes -> int -> int -> int -> string -> int -> int
    = "mlc_unix_send_to"
end

(* ---- Addresses ---- *)

let inet_addr_of_string (written : string) : inet_addr =
  match if is_c_string written then parse_host written else "" with
  | "" -> failwith "inet_addr_of_string"
  | bytes -> host bytes

let string_of_inet_addr (address : inet_addr) : string =
  text (answer "string_of_inet_addr" (print_host address)) 0

let inet_addr_any : inet_addr = host "\000\000\000\000"
let inet_addr_loopback : inet_addr = host "\127\000\000\001"
let inet6_addr_any : inet_addr = host (String.make 16 '\000')
let inet6_addr_loopback : inet_addr = host (String.make 15 '\000' ^ "\001")
let is_inet6_addr (address : inet_addr) : bool = String.length (bytes_of_host address) = 16

let domain_of_sockaddr (address : sockaddr) : socket_domain =
  match address with
  | ADDR_UNIX _ -> PF_UNIX
  | ADDR_INET (host, _) -> if is_inet6_addr host then PF_INET6 else PF_INET

(* To and from C, an address is a string and a port. *)
module Mlc_address = struct
  let no_port : int = -1

  let[@inline] pass (address : sockaddr) (action : string -> int -> 'a) : 'a =
    match address with
    | ADDR_INET (host, port) -> action (bytes_of_host host) (port land 0xFFFF)
    | ADDR_UNIX path ->
      if String.length path >= path_room () then fail ENAMETOOLONG "" path;
      (* Linux's abstract names start with a zero byte. *)
      if not (String.starts_with path ~prefix:"\000") then check_path "" path;
      action path no_port

  let read (reply : reply) (index : int) : sockaddr =
    let place = text reply index and port = number reply (index + 1) in
    if port >= 0 then ADDR_INET (host place, port)
    else if port = no_port then ADDR_UNIX place
    else fail EAFNOSUPPORT "" ""
end

(* ---- Connections ---- *)

let socket ?(cloexec : bool = false) (domain : socket_domain) (kind : socket_type) (protocol : int)
    : file_descr =
  descriptor (checked "socket" (new_socket (position domain) (position kind) protocol cloexec))

let socketpair ?(cloexec : bool = false) (domain : socket_domain) (kind : socket_type)
    (protocol : int) : file_descr * file_descr =
  let ends = answer "socketpair" (new_pair (position domain) (position kind) protocol cloexec) in
  (descriptor (number ends 0), descriptor (number ends 1))

let bind (socket : file_descr) (address : sockaddr) : unit =
  check "bind" (Mlc_address.pass address (bind_to socket))

let connect (socket : file_descr) (address : sockaddr) : unit =
  poll ();
  check "connect" (Mlc_address.pass address (connect_to socket))

let listen (socket : file_descr) (backlog : int) : unit =
  check "listen" (start_listening socket backlog)

let accept ?(cloexec : bool = false) (socket : file_descr) : file_descr * sockaddr =
  poll ();
  let reply = answer "accept" (next_connection socket cloexec) in
  (descriptor (number reply 0), Mlc_address.read reply 1)

let shutdown (socket : file_descr) (direction : shutdown_command) : unit =
  check "shutdown" (shut socket (position direction))

let getsockname (socket : file_descr) : sockaddr =
  Mlc_address.read (answer "getsockname" (name_of socket false)) 1

let getpeername (socket : file_descr) : sockaddr =
  Mlc_address.read (answer "getpeername" (name_of socket true)) 1

(* ---- Messages ---- *)

open struct
  let[@inline] transfer (caller : string) (action : bytes -> int -> int -> int -> 'a)
      (bytes : bytes) (start : int) (length : int) (flags : msg_flag list) : 'a =
    check_range caller ~size:(Bytes.length bytes) start length;
    poll ();
    action bytes start (at_most_a_block length) (bits flags)
end

let recv (socket : file_descr) (bytes : bytes) (start : int) (length : int) (flags : msg_flag list)
    : int =
  checked "recv" (transfer "Unix.recv" (receive socket) bytes start length flags)

let recvfrom (socket : file_descr) (bytes : bytes) (start : int) (length : int)
    (flags : msg_flag list) : int * sockaddr =
  let reply = transfer "Unix.recvfrom" (receive_from socket) bytes start length flags in
  check "recvfrom" (count reply);
  (number reply 0, Mlc_address.read reply 1)

let send (socket : file_descr) (bytes : bytes) (start : int) (length : int) (flags : msg_flag list)
    : int =
  checked "send" (transfer "Unix.send" (transmit socket) bytes start length flags)

let sendto (socket : file_descr) (bytes : bytes) (start : int) (length : int)
    (flags : msg_flag list) (target : sockaddr) : int =
  let action bytes start length flags =
    Mlc_address.pass target (transmit_to socket bytes start length flags)
  in
  checked "sendto" (transfer "Unix.sendto" action bytes start length flags)

let send_substring (socket : file_descr) (message : string) (start : int) (length : int)
    (flags : msg_flag list) : int =
  send socket (Bytes.unsafe_of_string message) start length flags

let sendto_substring (socket : file_descr) (message : string) (start : int) (length : int)
    (flags : msg_flag list) (target : sockaddr) : int =
  sendto socket (Bytes.unsafe_of_string message) start length flags target

(* ---- Options ---- *)

open struct
  (* C lists these after the boolean options. *)
  let integer_option (option : socket_int_option) : int =
    position SO_REUSEPORT + 1 + position option

  let integer (call : string) (socket : file_descr) (option : int) : int =
    number (answer call (get_integer socket option)) 0
end

let getsockopt (socket : file_descr) (option : socket_bool_option) : bool =
  integer "getsockopt" socket (position option) <> 0

let setsockopt (socket : file_descr) (option : socket_bool_option) (is_on : bool) : unit =
  check "setsockopt" (set_integer socket (position option) (Bool.to_int is_on))

let getsockopt_int (socket : file_descr) (option : socket_int_option) : int =
  integer "getsockopt_int" socket (integer_option option)

let setsockopt_int (socket : file_descr) (option : socket_int_option) (value : int) : unit =
  check "setsockopt_int" (set_integer socket (integer_option option) value)

let getsockopt_optint (socket : file_descr) (SO_LINGER : socket_optint_option) : int option =
  let reply = answer "getsockopt_optint" (get_linger socket) in
  if count reply = 0 then None else Some (number reply 0)

let setsockopt_optint (socket : file_descr) (SO_LINGER : socket_optint_option)
    (seconds : int option) : unit =
  check "setsockopt_optint"
    (set_linger socket (Option.is_some seconds) (Option.value seconds ~default:0))

let getsockopt_float (socket : file_descr) (option : socket_float_option) : float =
  real (answer "getsockopt_float" (get_timeout socket (position option))) 0

let setsockopt_float (socket : file_descr) (option : socket_float_option) (seconds : float) : unit =
  check "setsockopt_float" (set_timeout socket (position option) seconds)

let getsockopt_error (socket : file_descr) : error option =
  match integer "getsockopt_error" socket (integer_option SO_ERROR) with
  | 0 -> None
  | code -> Some (error_of_code code)

(* ---- Clients and servers ---- *)

let open_connection (address : sockaddr) : in_channel * out_channel =
  let client = socket ~cloexec:true (domain_of_sockaddr address) SOCK_STREAM 0 in
  (try connect client address with failure -> close client; raise failure);
  (in_channel_of_descr client, out_channel_of_descr client)

let shutdown_connection (source : in_channel) : unit =
  shutdown (descr_of_in_channel source) SHUTDOWN_SEND

let establish_server (serve : in_channel -> out_channel -> unit) (address : sockaddr) : unit =
  let open Mlc_unix_process in
  let listener = socket ~cloexec:true (domain_of_sockaddr address) SOCK_STREAM 0 in
  (* A grandchild does the work, so that the server never has to wait for it. *)
  let hand_over connection =
    if fork () <> 0 then _exit 0;
    close listener;
    let source = in_channel_of_descr connection in
    serve source (out_channel_of_descr connection);
    exit 0
  in
  setsockopt listener SO_REUSEADDR true;
  bind listener address;
  listen listener 5;
  while true do
    let connection, _ = despite_signals (fun () -> accept ~cloexec:true listener) in
    let child = fork () in
    if child = 0 then hand_over connection;
    close connection;
    ignore (despite_signals (fun () -> waitpid [] child))
  done
