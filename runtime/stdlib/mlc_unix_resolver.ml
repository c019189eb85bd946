(* Unix's look-ups of hosts, protocols and services. *)

open Mlc_unix
open Mlc_call
open Mlc_unix_socket

type host_entry = {
  h_name : string;
  h_aliases : string array;
  h_addrtype : socket_domain;
  h_addr_list : inet_addr array;
}

type protocol_entry = { p_name : string; p_aliases : string array; p_proto : int }
type service_entry = { s_name : string; s_aliases : string array; s_port : int; s_proto : string }

type addr_info = {
  ai_family : socket_domain;
  ai_socktype : socket_type;
  ai_protocol : int;
  ai_addr : sockaddr;
  ai_canonname : string;
}

type getaddrinfo_option =
  | AI_FAMILY of socket_domain
  | AI_SOCKTYPE of socket_type
  | AI_PROTOCOL of int
  | AI_NUMERICHOST
  | AI_CANONNAME
  | AI_PASSIVE

type name_info = { ni_hostname : string; ni_service : string }
type getnameinfo_option = NI_NOFQDN | NI_NUMERICHOST | NI_NAMEREQD | NI_NUMERICSERV | NI_DGRAM

open struct
  external host_named : string -> reply = "mlc_unix_host_named"
  external host_at : inet_addr -> reply = "mlc_unix_host_at"
  external protocol_named : string -> reply = "mlc_unix_protocol_named"
  external protocol_numbered : int -> reply = "mlc_unix_protocol_numbered"
  external service_named : string -> string -> reply = "mlc_unix_service_named"
  external service_at : int -> string -> reply = "mlc_unix_service_at"
  external find_names : string -> int -> int -> reply = "mlc_unix_find_names"

  external find_addresses : string -> string -> int -> int -> int -> int -> reply
    = "mlc_unix_find_addresses"

  let host_entry (reply : reply) : host_entry =
    let addresses = number (found reply) 2 in
    { h_name = text reply 0; h_addrtype = constructor (number reply 1);
      h_addr_list = Array.init addresses (fun index -> host (text reply (3 + index)));
      h_aliases = rest text reply (3 + addresses) }

  let protocol_entry (reply : reply) : protocol_entry =
    let reply = found reply in
    { p_name = text reply 0; p_proto = number reply 1; p_aliases = rest text reply 2 }

  let service_entry (reply : reply) : service_entry =
    let reply = found reply in
    { s_name = text reply 0; s_port = number reply 1; s_proto = text reply 2;
      s_aliases = rest text reply 3 }
end

external gethostname : unit -> string = "mlc_unix_own_host_name"

let gethostbyname (name : string) : host_entry = host_entry (host_named (findable name))
let gethostbyaddr (address : inet_addr) : host_entry = host_entry (host_at address)

let getprotobyname (name : string) : protocol_entry =
  protocol_entry (protocol_named (findable name))

let getprotobynumber (number : int) : protocol_entry = protocol_entry (protocol_numbered number)

let getservbyname (name : string) (protocol : string) : service_entry =
  service_entry (service_named (findable name) (findable protocol))

let getservbyport (port : int) (protocol : string) : service_entry =
  service_entry (service_at port (findable protocol))

let getaddrinfo (name : string) (service : string) (options : getaddrinfo_option list) :
    addr_info list =
  let domain = ref (-1) and kind = ref (-1) and protocol = ref 0 and flags = ref 0 in
  let note = function
    | AI_FAMILY wanted -> domain := position wanted
    | AI_SOCKTYPE wanted -> kind := position wanted
    | AI_PROTOCOL wanted -> protocol := wanted
    | AI_NUMERICHOST -> flags := !flags lor 1
    | AI_CANONNAME -> flags := !flags lor 2
    | AI_PASSIVE -> flags := !flags lor 4
  in
  List.iter note options;
  if not (is_c_string name && is_c_string service) then []
  else
    let reply = find_addresses name service !domain !kind !protocol !flags in
    let items_in_each = 6 in
    List.init (count reply / items_in_each) (fun index ->
        let first = items_in_each * index in
        { ai_family = constructor (number reply first);
          ai_socktype = constructor (number reply (first + 1));
          ai_protocol = number reply (first + 2);
          ai_addr = Mlc_address.read reply (first + 3);
          ai_canonname = text reply (first + 5) })

let getnameinfo (address : sockaddr) (options : getnameinfo_option list) : name_info =
  let ask place port = find_names place port (bits options) in
  let reply = found (Mlc_address.pass address ask) in
  { ni_hostname = text reply 0; ni_service = text reply 1 }
