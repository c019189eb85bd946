(* In_channel, Out_channel and Filename on real files. *)
let attempt action = try action () with Sys_error text | Invalid_argument text -> print_endline text

let () =
  Random.init 4;
  Filename.set_temp_dir_name ".";
  let path, out = Filename.open_temp_file "files" ".txt" in
  for _ = 1 to 50 do Printf.fprintf out "%d\n" (Random.int 100000) done;
  Out_channel.flush out;
  Printf.printf "%Ld %d %b\n" (Out_channel.pos out) (out_channel_length out) (Out_channel.isatty out);
  Out_channel.seek out 2L;
  Out_channel.output_bytes out (Bytes.of_string "77");
  Out_channel.close out;
  Out_channel.close_noerr out;
  attempt (fun () -> output_string out "late"; flush out);
  let appended = Out_channel.open_gen [ Open_append ] 0 path in
  Out_channel.set_buffered appended false;
  Printf.fprintf appended "%b" (Out_channel.is_buffered appended);
  let source = In_channel.open_bin path and bytes = Bytes.make 6 '.' in
  Printf.printf "%b " (In_channel.really_input source bytes 1 4 <> None);
  print_bytes bytes;
  In_channel.seek source 200L;
  print_endline (In_channel.fold_lines (fun all line -> all ^ "," ^ line) "" source);
  Printf.printf "%Ld %b\n" (In_channel.pos source) (In_channel.really_input source bytes 0 1 = None);
  seek_in source 0;
  let buffer = Buffer.create 1 in
  Buffer.add_channel buffer source 20;
  (try Buffer.add_channel buffer source 1000 with End_of_file -> Printf.printf "%d\n" (Buffer.length buffer));
  attempt (fun () -> really_input source bytes 4 4);
  In_channel.close source;
  attempt (fun () -> ignore (input_line source));
  attempt (fun () -> ignore (open_in_gen [ Open_rdonly ] 0 "absent"));
  close_out_noerr appended;
  Sys.remove path
