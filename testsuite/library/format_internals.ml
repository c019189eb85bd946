(* What logging libraries do with formats: look inside, build, and print through an accumulator. *)
open CamlinternalFormatBasics
module F = CamlinternalFormat

let ksprintf k (Format (fmt, _)) =
  F.make_printf (fun acc -> let b = Buffer.create 16 in F.strput_acc b acc; k (Buffer.contents b))
    End_of_acc fmt
let show fmt = ksprintf print_endline fmt
let rec pieces : (_, _) F.acc -> string list = function
  | End_of_acc -> []
  | Acc_string_literal (p, s) -> ("text " ^ s) :: pieces p
  | Acc_char_literal (p, c) -> Printf.sprintf "char %C" c :: pieces p
  | Acc_data_string (p, s) -> ("data " ^ s) :: pieces p
  | Acc_data_char (p, c) -> Printf.sprintf "data %C" c :: pieces p
  | Acc_formatting_lit (p, l) -> F.string_of_formatting_lit l :: pieces p
  | Acc_formatting_gen (p, (Acc_open_box d | Acc_open_tag d)) -> ("open " ^ String.concat "+" (pieces d)) :: pieces p
  | Acc_delay (p, _) -> "delay" :: pieces p
  | Acc_flush p -> "flush" :: pieces p
  | Acc_invalid_arg (p, s) -> s :: pieces p
let list (Format (fmt, _)) = F.make_printf (fun acc -> print_endline (String.concat " | " (List.rev (pieces acc)))) End_of_acc fmt
let rec literals : type a b c d e f. (a, b, c, d, e, f) fmt -> int = function
  | String_literal (_, rest) -> 1 + literals rest
  | Int (_, _, _, rest) -> literals rest
  | Char_literal (_, rest) -> 1 + literals rest
  | _ -> 0
let attempt f = try f () with Failure s | Invalid_argument s | Scanf.Scan_failure s -> print_endline s

let () =
  show "%d %5s|%-5s|%05d %+.2f %S %C %b %Lx %ld %nd %*d %.*f %#x %F" 1 "a" "b" 42 1.5 "q\n" '\t' true 255L 3l 4n 4 7 1 2.25 255 1.;
  show ("%a" ^^ "@[<v %d>%t@]@." ^^ "%%") (fun () -> string_of_int) 3 2 (fun () -> "t");
  list "@[<hov %d>ab%c@ @<3>%s@{<b>x@}%a%!@]@@@;<1 2>" 2 'c' "s" (fun _ _ -> ()) 0;
  (let (Format (fmt, text)) = format_of_string "a=%d, b=%d" in Printf.printf "%d %s\n" (literals fmt) text);
  let pair = Format (String_literal ("(", Custom (Custom_succ Custom_zero, (fun () (x, y) -> Printf.sprintf "%d,%g" x y), Char_literal (')', End_of_format))), "pair") in
  Printf.printf (pair ^^ " %s\n") (1, 2.5) (string_of_format pair);
  Format.printf ("@[<v 2>a@," ^^ pair ^^ "@]@.") (3, 4.);
  (let (Format (first, _)), (Format (second, _)) = (format_of_string "%d+", format_of_string "%s\n") in
   Printf.printf (Format (concat_fmt first second, "")) 1 "2");
  (let (Format (fmt, _)) = format_of_string "%d%a%*s%(%f%)" in
   F.make_iprintf print_endline "skipped" fmt 1 (fun () _ -> ()) 2 3 "s" "%g" 1.);
  (let (Format (fmt, _)) = format_of_string "%s@ %t\n" in
   F.make_printf (F.output_acc stdout) End_of_acc fmt "out" (fun c -> output_char c '!'));
  List.iter (fun d -> attempt (fun () -> match F.open_box_of_string d with
    | n, Pp_hovbox -> Printf.printf "hov %d\n" n | n, _ -> Printf.printf "other %d\n" n)) [ "hov 2"; ""; "v"; "x" ];
  Format.printf (Scanf.format_from_string "@[<v %d>@<1>%s@,@{<t>b@}@;<0 2>c@@@]@." "%d%s") 2 "wide";
  attempt (fun () -> Printf.printf (Scanf.format_from_string "before %_d" ""));
  attempt (fun () -> Printf.printf "before %_d");
  attempt (fun () -> ignore (Scanf.format_from_string "%d" "%s"));
  Scanf.sscanf "ab:cd 12 [x] 7" (Scanf.format_from_string "%s@:%[a-z] %_d [%c] %r" "%s%s%c%r")
    (fun s -> Scanf.bscanf s "%d" succ) (Printf.printf "%s %s %c %d\n");
  Scanf.sscanf "\"%d/%s\"4/x \"%f\"2.5" "%(%d%s%) %_(%f%)" (fun f n s x -> Printf.printf "%s %d %s %g\n" (string_of_format f) n s x)

(* Each text as OCaml reads it and writes it back, first leniently and then strictly. *)
let () =
  let texts = [ "%d%5i%-5u%05x%#X%+ld% Ld%#no"; "%.3s%-.3s%.-3s%05s%5.3d%05.3d%.d"; "%+ d"; "%--5d"; "%-d"; "%+x"; "%#+d";
    "%0c%3c"; "%*c"; "%_a"; "%_!"; "%5a"; "%+s"; "%.2c"; "%_.2d"; "%_*d"; "%_5.2f%_S%_B%_C%_r%_[ab]%_n"; "%#F%+h%E%*.*g"; "%l %n %L %N";
    "%[a-z]%[^\n]%[]a-]%[%%%@]%3[abc0-9_]%[ab]"; "%[a%b]"; "%[a"; "%{%d%*s%a%{%c%}%}%(%t%_r%)%_(%s%)"; "%(%d"; "%(%d%}"; "%";
    "%5-d"; "%y"; "%99999999999999999999d"; "@[<v %d>@{<a>@}@]@,@ @;@;<1 -2>@;<x>@<4>@<x@?@\n@.@@@%%@%d@x@"; "%,%!%%%@" ] in
  List.iter (fun legacy_behavior -> List.iter (fun text -> attempt (fun () ->
    let (Fmt_EBB fmt) = F.fmt_ebb_of_string ~legacy_behavior text in
    print_endline (String.escaped (F.string_of_fmt fmt)))) texts) [ true; false ]
