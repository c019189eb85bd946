(* Channels on a file, on a full disk, on a pipe that does not block, and on the wrong kind of file. *)
open Sequence

let () = Sys.set_signal Sys.sigpipe Signal_ignore
let () = if not (Sys.file_exists "pipe") then ignore (Sys.command "mkfifo pipe")
let size () = if one_in 4 then pick [| 4096; 30000; 65534; 65535; 65536; 65537; 140000 |] else between 0 20
let long_line length = String.init length (fun i -> Char.chr (97 + (i mod 23)))
let text () = match size () with length when length <= 20 -> letters length | length -> long_line length
let open_ends = ref ignore

(* On a device, OCaml gives the message of some earlier failure. *)
let seek out at = try seek_out out at with Sys_error _ -> raise Injected

let open_pair () =
  Out_channel.with_open_bin "file" (fun out -> for _ = 1 to 6 do output_string out (text ()) done);
  let reader flags name = open_in_gen (Open_rdonly :: flags) 0 name in
  let writer flags name = open_out_gen (Open_wronly :: flags) 0 name in
  match Random.int 9 with
  | 0 -> (reader [] ".", writer [] "/dev/full")
  | 1 -> (open_in_gen [ Open_wronly ] 0 "file", open_out_gen [ Open_rdonly ] 0 "file")
  | 2 | 3 | 4 ->
    let source = reader [ Open_nonblock ] "pipe" in
    (source, writer [ Open_nonblock ] "pipe")
  | _ ->
    let source = reader [] "file" in
    (source, writer (pick [| []; [ Open_append ]; [ Open_trunc ] |]) "file")

let () = run ~length:60 @@ fun () ->
  !open_ends ();
  let source, out = open_pair () in
  open_ends := (fun () -> close_in_noerr source; close_out_noerr out);
  (* What a closed channel says of itself is not specified. *)
  let is_closed = ref false in
  let closing () = is_closed := true; Out_channel.set_buffered out true in
  let unless_closed f () = if not !is_closed then f () in
  let near position = if one_in 4 then size () else position + between (-25) 25 in
  let into read () =
    let length = size () in
    let bytes = Bytes.make length '.' in
    let start = if one_in 3 then around length else 0 in
    let count = if one_in 3 then around length else length - start in
    call (sprintf "read %d %d of %d" start count length) int (fun () -> read source bytes start count);
    print_endline (string (Bytes.to_string bytes))
  in
  let rarely f () = if one_in 6 then f () in
  [| (fun () -> let text = text () in call ("output_string " ^ string text) unit (fun () -> output_string out text));
     (fun () ->
       let text = text () in
       let start = around (String.length text) in
       let count = around (String.length text) in
       call (sprintf "output_substring %d %d" start count) unit (fun () -> output_substring out text start count));
     (fun () -> call "output_char" unit (fun () -> output_char out '\n'));
     (fun () -> call "output_byte" unit (fun () -> output_byte out (between (-300) 300)));
     (fun () -> call "output_binary_int" unit (fun () -> output_binary_int out (Random.bits () - Random.bits ())));
     (fun () -> let text = text () ^ "." in call "fprintf" unit (fun () -> Printf.fprintf out "%s" text));
     (fun () -> call "flush" unit (fun () -> flush out));
     rarely (fun () -> call "flush_all" unit flush_all);
     rarely (unless_closed (fun () -> call "set_buffered" unit (fun () -> Out_channel.set_buffered out (Random.bool ()))));
     unless_closed (fun () -> call "state" (list int) (fun () -> [ pos_in source; pos_out out; Bool.to_int (Out_channel.is_buffered out) ]));
     unless_closed (fun () -> let at = near (pos_out out) in call ("seek_out " ^ int at) unit (fun () -> seek out at));
     unless_closed (fun () -> let at = near (pos_in source) in call ("seek_in " ^ int at) unit (fun () -> seek_in source at));
     (fun () -> call "out_channel_length" int (fun () -> out_channel_length out));
     (fun () -> call "in_channel_length" int (fun () -> in_channel_length source));
     (fun () -> call "input_char" char (fun () -> input_char source));
     (fun () -> call "input_byte" (option int) (fun () -> In_channel.input_byte source));
     (fun () -> call "input_binary_int" int (fun () -> input_binary_int source));
     (fun () -> call "input_line" string (fun () -> input_line source));
     (fun () -> call "In_channel.input_line" (option string) (fun () -> In_channel.input_line source));
     (fun () -> let n = size () in call ("really_input_string " ^ int n) string (fun () -> really_input_string source n));
     into input;
     into (fun source bytes start count -> really_input source bytes start count; count);
     rarely (fun () -> call "input_all" string (fun () -> In_channel.input_all source));
     rarely (fun () -> call "input_lines" (list string) (fun () -> In_channel.input_lines source));
     rarely (fun () -> closing (); call "close_out" unit (fun () -> close_out out));
     rarely (rarely (fun () -> closing (); call "close_out_noerr" unit (fun () -> close_out_noerr out)));
     rarely (fun () -> closing (); call "close_in" unit (fun () -> close_in source));
     (fun () -> call "file" Digest.to_hex (fun () -> pick Digest.[| file; BLAKE128.file |] "file"));
     rarely (fun () -> call "digest" Digest.to_hex (fun () -> Digest.channel source (size ()))) |]
