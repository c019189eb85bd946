(* Only what every system has: root, localhost and numeric addresses. *)
open Unix

let attempt name f =
  Printf.printf "%s: %s\n" name (try f () with failure -> Printexc.to_string failure)

let show info =
  match info.ai_addr with
  | ADDR_INET (host, port) ->
    Printf.sprintf "%s %d %b %b %d %S" (string_of_inet_addr host) port (info.ai_family = PF_INET)
      (info.ai_socktype = SOCK_DGRAM) info.ai_protocol info.ai_canonname
  | ADDR_UNIX path -> path

let () =
  attempt "user" (fun () -> let user = getpwuid 0 in user.pw_name ^ string_of_bool (user = getpwnam "root"));
  attempt "group" (fun () -> string_of_int (getgrnam (getgrgid 0).gr_name).gr_gid);
  attempt "no user" (fun () -> (getpwnam "root\000").pw_name);
  attempt "host" (fun () -> string_of_inet_addr (gethostbyname "localhost").h_addr_list.(0));
  let numeric host options = List.map show (getaddrinfo host "81" (AI_NUMERICHOST :: options)) in
  List.iter print_endline (numeric "127.0.0.1" [ AI_CANONNAME ]);
  List.iter print_endline (numeric "" [ AI_FAMILY PF_INET; AI_SOCKTYPE SOCK_DGRAM ]);
  List.iter print_endline (numeric "localhost" []);
  let names = getnameinfo (ADDR_INET (inet_addr_loopback, 81)) [ NI_NUMERICHOST; NI_NUMERICSERV ] in
  print_endline (names.ni_hostname ^ " " ^ names.ni_service)
