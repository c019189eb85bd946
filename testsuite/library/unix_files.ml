(* Files, directories and descriptors, in a folder of the test's own. *)
open Unix

let attempt name f =
  Printf.printf "%s: %s\n" name (try f () with failure -> Printexc.to_string failure)

let does name f = attempt name (fun () -> f (); "done")
let contents path = In_channel.with_open_bin path In_channel.input_all

let kind path =
  match (lstat path).st_kind with
  | S_REG -> "file" | S_DIR -> "folder" | S_CHR -> "characters" | S_BLK -> "blocks"
  | S_LNK -> "link" | S_FIFO -> "fifo" | S_SOCK -> "socket"

let folder = Filename.temp_dir "unix" ""

let () =
  chdir folder;
  Printf.printf "%b\n" (getcwd () = realpath folder);
  ignore (umask 0o022);
  let file = openfile "a" [ O_RDWR; O_CREAT; O_EXCL; O_CLOEXEC ] 0o666 in
  attempt "write" (fun () -> string_of_int (write_substring file "hello, world" 0 12));
  attempt "seek" (fun () -> string_of_int (lseek file (-5) SEEK_END));
  attempt "read" (fun () -> let b = Bytes.make 9 '.' in ignore (read file b 1 8); Bytes.to_string b);
  does "range" (fun () -> ignore (read file Bytes.empty 0 1));
  does "bad seek" (fun () -> ignore (lseek file (-1) SEEK_SET));
  let big = Bytes.make 100_000 'x' in
  attempt "single" (fun () -> string_of_int (single_write file big 0 100_000));
  attempt "whole" (fun () -> string_of_int (write file big 0 100_000));
  attempt "large" (fun () -> Int64.to_string (LargeFile.fstat file).st_size);
  ftruncate file 5;
  fsync file;
  let array = Bigarray.(Array1.init char c_layout 6 (fun i -> Char.chr (65 + i))) in
  ignore (UnixLabels.lseek file 0 ~mode:SEEK_END);
  ignore (write_bigarray file array 1 3 + single_write_bigarray file array 5 1);
  let codes = Bigarray.(Array1.init int8_unsigned c_layout 4 Fun.id) in
  ignore (lseek file 0 SEEK_SET);
  ignore (read_bigarray file codes 1 2);
  Printf.printf "%s %d %d %d\n" (contents "a") codes.{1} codes.{2} codes.{3};
  lockf file F_TLOCK 0;
  lockf file F_TEST 0;
  lockf file F_ULOCK 0;
  close file;
  does "close twice" (fun () -> close file);
  does "exclusive" (fun () -> ignore (openfile "a" [ O_CREAT; O_EXCL ] 0));
  does "zero byte" (fun () -> ignore (stat "a\000b"));
  link "a" "b";
  symlink "a" "c";
  mkfifo "d" 0o600;
  mkdir "e" 0o750;
  utimes "a" 1000.5 2000.25;
  let s = stat "c" in
  Printf.printf "%o %d %d %g %g %b\n" s.st_perm s.st_nlink s.st_size s.st_atime s.st_mtime
    (s.st_uid = geteuid () && s.st_ino = (stat "b").st_ino);
  chmod "a" 0o400;
  chown "a" (-1) (-1);
  does "access" (fun () -> access "a" [ R_OK; F_OK ]);
  does "no access" (fun () -> access "a" [ X_OK ]);
  attempt "readlink" (fun () -> readlink "c");
  attempt "no link" (fun () -> readlink "a");
  does "rename" (fun () -> rename "none" "f");
  does "link" (fun () -> link ~follow:true "a" "b");
  does "rmdir" (fun () -> rmdir "a");
  let listing = opendir "." in
  let rec names () = match readdir listing with name -> name :: names () | exception End_of_file -> [] in
  ignore (names ());
  rewinddir listing;
  List.iter (fun name -> Printf.printf "%s %s\n" name (kind name)) (List.sort compare (names ()));
  closedir listing;
  attempt "closed" (fun () -> readdir listing);
  List.iter unlink [ "a"; "b"; "c"; "d" ];
  rmdir "e";
  rmdir folder

let () =
  let exit, entry = pipe () in
  set_nonblock exit;
  does "would block" (fun () -> ignore (read exit (Bytes.create 1) 0 1));
  clear_nonblock exit;
  let copy = dup ~cloexec:true entry in
  let first = out_channel_of_descr entry and second = out_channel_of_descr entry in
  output_string first "one\n";
  output_string second "two\n";
  flush second;
  flush first;
  let ready, writable, _ = select [ exit ] [ entry; copy ] [] 0. in
  Printf.printf "%b %b %b\n" (ready = [ exit ]) (writable = [ copy; entry ]) (isatty exit);
  let source = in_channel_of_descr exit in
  print_endline (input_line source);
  print_endline (input_line source);
  set_nonblock entry;
  attempt "partial" (fun () -> string_of_bool (write entry (Bytes.create 2_000_000) 0 2_000_000 < 2_000_000));
  Printf.printf "%b\n" (descr_of_in_channel source = exit && descr_of_out_channel Stdlib.stdout = stdout);
  close_out first;
  does "shared descriptor" (fun () -> close_out second);
  does "closed channel" (fun () -> ignore (descr_of_out_channel first));
  does "folder channel" (fun () -> ignore (in_channel_of_descr (openfile "/" [ O_RDONLY ] 0)));
  does "no terminal" (fun () -> ignore (tcgetattr exit))

let () =
  List.iter (fun error -> print_endline (error_message error)) [ E2BIG; EWOULDBLOCK; EOVERFLOW; EUNKNOWNERR 2 ];
  does "own" (fun () -> raise (Unix_error (EUNKNOWNERR 999, "call", "a\"b")));
  print_endline (Printexc.exn_slot_name (Unix_error (EIO, "", "")));
  putenv "TZ" "XXX-2";
  let time, date = mktime { (gmtime 0.) with tm_mday = 32 } in
  Printf.printf "%.0f %d %d %d\n" time date.tm_mon date.tm_yday (localtime 0.).tm_hour;
  does "far date" (fun () -> ignore (gmtime 1e18))
