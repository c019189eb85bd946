(* Stubs use Unix's errors and addresses, signals and channels. *)
external change_folder : string -> unit = "change_folder"
external fail_with_code : int -> unit = "fail_with_code"
external same_error : Unix.error -> Unix.error = "same_error"
external same_address : Unix.sockaddr -> Unix.sockaddr = "same_address"
external signal_self : unit -> unit = "signal_self"
external greet : out_channel -> int = "greet"
external read_some : in_channel -> string = "read_some"
external position_of : Out_channel.t -> int = "position_of" [@@noalloc]
external same_channel : out_channel -> out_channel = "same_channel"

let report f x = try f x; print_endline "fine" with failure -> print_endline (Printexc.to_string failure)

let () =
  List.iter (report change_folder) [ "."; "no such folder"; "a\000b" ];
  List.iter (report fail_with_code) [ 1; 9999 ];
  List.iter (fun e -> Printf.printf "%b " (same_error e = e)) [ E2BIG; EOVERFLOW; EUNKNOWNERR 9999 ];
  List.iter
    (fun a -> Printf.printf "%b " (same_address a = a))
    Unix.[ ADDR_UNIX "name"; ADDR_UNIX "\000a"; ADDR_INET (inet_addr_loopback, 80); ADDR_INET (inet6_addr_loopback, 8080) ];
  Sys.set_signal Sys.sigusr1 (Signal_handle (fun _ -> raise Exit));
  report signal_self ();
  print_string "ML ";
  Printf.printf "%d\n" (greet stdout);
  let first = input_char stdin in
  let some = read_some stdin in
  Printf.printf "%c %s %s\n" first some (input_line stdin)

let () =
  let name, out = Filename.open_temp_file "stubs" "" in
  output_string (same_channel out) "12345";
  flush out;
  let before = position_of (same_channel out) in
  close_out (same_channel out);
  Printf.fprintf (same_channel stdout) "%d %d\n" before (position_of out);
  Sys.remove name

external digest_in_parts : string -> int -> Digest.t = "digest_in_parts"

let () =
  List.iter
    (fun (length, step) -> print_endline (Digest.to_hex (digest_in_parts (String.make length 'x') step)))
    [ (0, 1); (64, 64); (200, 7); (1000, 130) ]
