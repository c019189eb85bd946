(* Scanf on text that is nearly right, from sources that fail, and that go on after a failed scan. *)
open Sequence

let pieces =
  [| "0"; "1"; "7"; "9"; "42"; "_"; "-"; "+"; "."; "e"; "E"; "p"; "0x"; "x"; "0o"; "0b"; "f"; "A"; " "; " "; "\n"; "\r";
     "\t"; "'"; "\""; "\\"; "\\n"; "\\065"; "\\300"; "\\x4"; "\\\r"; "'c'"; "\"s\""; "true"; "false"; "nan"; "infinity";
     ":"; "%"; "@"; "["; "\000"; "1.5"; "0x1.8p"; "4611686018427387904"; "2147483648" |]

let source text =
  match Random.int 4 with
  | 0 ->
    let next = ref 0 in
    Scanf.Scanning.from_function (fun () ->
      if !next = String.length text then raise End_of_file;
      note "?";
      (* Where a failure leaves an escape is not specified. *)
      let is_in_escape = String.contains (String.sub text (max 0 (!next - 3)) (min 3 !next)) '\\' in
      if one_in 60 && not is_in_escape then
        raise (pick [| Injected; Failure "source"; Invalid_argument "source" |]);
      incr next;
      text.[!next - 1])
  | 1 ->
    Out_channel.with_open_bin "text" (fun out -> output_string out (String.make 1015 ' ' ^ text));
    let file = Scanf.Scanning.open_in "text" in
    Scanf.bscanf file " " ();
    file
  | _ -> Scanf.Scanning.from_string text

let previous = ref (Scanf.Scanning.from_string "")

let () = run ~length:25 @@ fun () ->
  let text = joined pieces ~most:30 in
  print_endline (string text);
  Scanf.Scanning.close_in !previous;
  let source = source text in
  previous := source;
  let scan format show () = call (string (string_of_format format)) Fun.id (fun () -> Scanf.bscanf source format show) in
  let both left right x y = pair left right (x, y) in
  let int32 = Int32.to_string and int64 = Int64.to_string in
  [| scan "%d" int; scan " %d" int; scan "%1d" int; scan "%0d" int; scan "%3i" int; scan " %i" int; scan "%2i" int;
     scan "%u" int; scan "%x" int; scan "%2X" int; scan "%o" int; scan "%ld" int32; scan "%lx" int32; scan "%Li" int64;
     scan "%nu" Nativeint.to_string; scan "%_d" "";
     scan "%f" float; scan " %e" float; scan "%3f" float; scan "%.1f" float; scan "%4.0g" float; scan "%0f" float;
     scan "%F" float; scan " %F" float; scan "%3F" float; scan "%5.1F" float; scan "%.0F" float;
     scan "%h" float; scan " %h" float; scan "%2h" float; scan "%4H" float; scan "%6.1h" float; scan "%.0h" float;
     scan "%c" char; scan "%c" char; scan "%0c" char; scan "%C" char; scan "%_c" ""; scan "%_C" "";
     scan "%s" string; scan "%2s" string; scan "%0s" string; scan "%s@:" string; scan "%3s@\n" string; scan "%s@%%" string;
     scan "%s@[" string; scan "%s@ " string; scan "%s@." string; scan "%s@@" string;
     scan "%S" string; scan " %S" string; scan "%4S" string; scan "%1S" string; scan "%_S" "";
     scan "%[0-9]" string; scan "%2[^ \n]" string; scan "%[a-z0-9]@:" string; scan "%1[^\"]@\"" string; scan "%[]-]" string;
     scan "%_[^\"]" ""; scan "%_[^0]" ""; scan "%_[^']" "";
     scan "%B" bool; scan "%b" bool; scan "%n" int; scan "%l" int; scan "%N" int; scan "%L" int;
     scan " " ""; scan "\n" ""; scan "\r" ""; scan "\t" ""; scan "%%" ""; scan "@@" ""; scan "%!" ""; scan "0x" ""; scan "%," "";
     scan "%d %d" (both int int); scan "%d.%s" (both int string); scan "%c%n" (both char int);
     scan "%d" (fun _ -> failwith "receiver");
     (fun () -> call "%r" int (fun () -> Scanf.bscanf source " %r" (fun s -> sometimes_fail (); Scanf.bscanf s "%d" succ) Fun.id));
     (fun () -> call "bscanf_opt" (option int) (fun () -> Scanf.bscanf_opt source "%d" Fun.id));
     (fun () -> call "kscanf" Fun.id (fun () -> Scanf.kscanf source (fun _ -> Printexc.to_string) "%i%c" (both int char)));
     (fun () -> call "end_of_input" bool (fun () -> Scanf.Scanning.end_of_input source));
     (fun () -> call "beginning_of_input" bool (fun () -> Scanf.Scanning.beginning_of_input source));
     (fun () -> let text = joined pieces ~most:4 in call ("unescaped " ^ string text) string (fun () -> Scanf.unescaped text)) |]
