(* Files, channels and their failures, in the test's own folder. *)
let attempt f =
  try f () with
  | Sys_error text | Invalid_argument text | Failure text -> print_endline text
  | End_of_file -> print_endline "end of file"

let () =
  Sys.mkdir "scratch" 0o700;
  Sys.chdir "scratch";
  print_endline (Filename.basename (Sys.getcwd ()));
  let out = open_out "a" in
  output_string out "first\r\n\n";
  output_string out (String.make 200_000 'x');
  output_char out '\n';
  output_binary_int out (-2);
  output_byte out 0x141;
  output_substring out "hello" 1 3;
  Printf.printf "%d\n" (pos_out out);
  seek_out out 0;
  output_string out "F";
  attempt (fun () -> output out (Bytes.create 2) 1 2);
  close_out out;
  close_out out;
  flush out;
  let source = open_in "a" in
  attempt (fun () -> output_string out "closed");
  for _ = 1 to 2 do Printf.printf "%S\n" (input_line source) done;
  Printf.printf "%d\n" (String.length (input_line source));
  Printf.printf "%d of %d\n" (pos_in source) (in_channel_length source);
  Printf.printf "%d\n" (input_binary_int source);
  Printf.printf "%c\n" (input_char source);
  Printf.printf "%S\n" (input_line source);
  attempt (fun () -> ignore (input_line source));
  Printf.printf "%d %b\n" (input source (Bytes.create 1) 0 1) (In_channel.input_char source = None);
  seek_in source 2;
  Printf.printf "%S %d\n" (really_input_string source 3) 0;
  Printf.printf "%d\n" (String.length (In_channel.input_all source));
  attempt (fun () -> ignore (really_input_string source 1));
  close_in source;
  attempt (fun () -> ignore (input_byte source));
  print_endline (Digest.to_hex (Digest.file "a"));
  Out_channel.with_open_text "b" (fun out -> Printf.fprintf out "1 2\n");
  Out_channel.with_open_gen [ Open_append ] 0 "b" (fun out ->
      Out_channel.set_buffered out false;
      output_string out "3";
      print_endline (String.concat "|" (In_channel.with_open_text "b" In_channel.input_lines)));
  Scanf.bscanf (Scanf.Scanning.open_in "b") " %d %d %d %s" (Printf.printf "%d %d %d %S\n");
  List.iter attempt
    [ (fun () -> ignore (open_in "missing")); (fun () -> ignore (open_out_gen [ Open_creat; Open_excl ] 0 "a"));
      (fun () -> ignore (input_char (open_in "."))); (fun () -> Sys.remove "missing");
      (fun () -> Sys.rename "missing" "c"); (fun () -> ignore (Sys.is_directory "missing")) ];
  Sys.rename "b" "c";
  let temporary = Filename.temp_file ~temp_dir:"." "t" ".x" in
  Printf.printf "%d %b %b %b\n" (String.length temporary) (Sys.is_regular_file temporary) (Sys.file_exists "b") (Sys.is_directory ".");
  Sys.remove temporary;
  let names = List.sort compare (Array.to_list (Sys.readdir ".")) in
  print_endline (String.concat " " names);
  List.iter Sys.remove names;
  Sys.chdir "..";
  Sys.rmdir "scratch";
  Printf.printf "%d %b\n" (Array.length Sys.argv) (Sys.getenv_opt "NO SUCH VARIABLE" = None);
  Printf.printf "%d\n" (read_int ());
  Printf.printf "%S\n" (read_line ());
  Printf.printf "%b\n" (read_int_opt () = None);
  attempt (fun () -> print_int (read_int ()));
  Printf.printf "%g\n" (read_float ());
  attempt (fun () -> print_int (read_int ()))

(* Reads that are longer than the buffer, and seeks back into what they took. *)
let () =
  let name = Filename.temp_file "long" "" in
  Out_channel.with_open_bin name (fun out -> output_string out (String.init 300_000 (fun i -> Char.chr (i mod 251))));
  In_channel.with_open_bin name (fun source ->
      let read length =
        (try print_string (Digest.to_hex (Digest.string (really_input_string source length)))
         with End_of_file -> print_string "end");
        seek_in source (pos_in source - 3);
        let position = pos_in source in
        Printf.printf " %d %d\n" position (input_byte source)
      in
      List.iter read [ 131_072; 65_537; 140_000 ]);
  Sys.remove name
