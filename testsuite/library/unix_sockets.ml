(* Sockets, on the loopback interface and in pairs. *)
open Unix

let attempt name f =
  Printf.printf "%s: %s\n%!" name (try f () with failure -> Printexc.to_string failure)

let show = function
  | ADDR_UNIX path -> Printf.sprintf "%S" path
  | ADDR_INET (host, _) -> string_of_inet_addr host

let bound kind =
  let socket = socket ~cloexec:true PF_INET kind 0 in
  bind socket (ADDR_INET (inet_addr_loopback, 0));
  (socket, getsockname socket)

let () =
  List.iter
    (fun text -> attempt text (fun () ->
         let host = inet_addr_of_string text in
         Printf.sprintf "%s %b" (string_of_inet_addr host) (host = inet6_addr_loopback)))
    [ "127.0.0.1"; "0:0::1"; "1.2.3"; "" ];
  let listener, address = bound SOCK_STREAM in
  listen listener 1;
  let from_server, to_server = open_connection address in
  let server, peer = accept listener in
  Printf.printf "%s %b\n" (show peer) (peer = getpeername server);
  output_string to_server "ping";
  flush to_server;
  shutdown_connection from_server;
  let bytes = Bytes.make 6 '.' in
  let peeked = recv server bytes 1 2 [ MSG_PEEK ] in
  Printf.printf "%d %s\n" peeked (Bytes.to_string bytes);
  print_endline (In_channel.input_all (in_channel_of_descr server));
  ignore (send_substring server "pong\n" 0 5 []);
  print_endline (input_line from_server);
  setsockopt server TCP_NODELAY true;
  setsockopt_optint server SO_LINGER (Some 3);
  setsockopt_float server SO_RCVTIMEO 1.5;
  Printf.printf "%b %b %b %d %b %g %b\n" (getsockopt server TCP_NODELAY) (getsockopt server SO_KEEPALIVE)
    (getsockopt listener SO_ACCEPTCONN) (getsockopt_int server SO_TYPE)
    (getsockopt_optint server SO_LINGER = Some 3) (getsockopt_float server SO_RCVTIMEO)
    (getsockopt_error server = None);
  attempt "in use" (fun () -> bind (socket PF_INET SOCK_STREAM 0) address; "");
  let _, deaf = bound SOCK_STREAM in
  attempt "refused" (fun () -> ignore (open_connection deaf); "");
  attempt "no socket" (fun () -> string_of_int (getsockopt_int (fst (pipe ())) SO_SNDBUF))

let () =
  let sender, from = bound SOCK_DGRAM and receiver, target = bound SOCK_DGRAM in
  ignore (UnixLabels.sendto sender ~buf:(Bytes.of_string "datagram") ~pos:4 ~len:4 ~mode:[] ~addr:target);
  let bytes = Bytes.create 10 in
  let count, source = recvfrom receiver bytes 0 10 [] in
  Printf.printf "%s %b\n" (Bytes.sub_string bytes 0 count) (source = from);
  attempt "range" (fun () -> string_of_int (send sender bytes 5 6 []));
  attempt "no stream" (fun () -> ignore (out_channel_of_descr sender); "");
  let left, right = socketpair PF_UNIX SOCK_STREAM 0 in
  ignore (write_substring left "x" 0 1);
  attempt "unnamed" (fun () -> show (getsockname left) ^ show (snd (recvfrom right bytes 0 1 [])));
  attempt "long path" (fun () -> bind left (ADDR_UNIX (String.make 108 'p')); "");
  attempt "zero byte" (fun () -> bind left (ADDR_UNIX "a\000b"); "")

let () =
  let folder = Filename.temp_dir "unix" "" in
  let path = Filename.concat folder "socket" in
  match fork () with
  | 0 -> establish_server (fun source out -> output_string out (input_line source ^ "!\n")) (ADDR_UNIX path)
  | server ->
    let rec reach () = try open_connection (ADDR_UNIX path) with Unix_error _ -> sleepf 0.01; reach () in
    let source, out = reach () in
    output_string out "served\n";
    flush out;
    print_endline (input_line source);
    kill server Sys.sigkill;
    ignore (waitpid [] server);
    unlink path;
    rmdir folder
