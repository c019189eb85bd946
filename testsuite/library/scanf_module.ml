(* Every conversion, on chosen and seeded input, with the messages of failures. *)

(* Each section prints its first lines, and a digest of all of them. *)
let lines = Buffer.create 4096
let count = ref 0

let note line =
  if !count < 12 then print_endline line;
  incr count;
  Buffer.add_string lines line;
  Buffer.add_char lines (Char.chr 10)

let section name =
  print_endline (name ^ ": " ^ Digest.to_hex (Digest.string (Buffer.contents lines)));
  Buffer.clear lines;
  count := 0

let attempt input scan =
  let source = Scanf.Scanning.from_string input in
  let result =
    try scan source with
    | Scanf.Scan_failure text -> text
    | End_of_file -> "end of file"
    | Invalid_argument text -> "invalid: " ^ text
  in
  note (Printf.sprintf "%S -> %S, then %S" input result (Scanf.bscanf source "%[\000-\255]" Fun.id))

let hex = Printf.sprintf "%h"

let scanners =
  let open Scanf in
  [ (fun s -> bscanf s " %d" string_of_int); (fun s -> bscanf s "%2d%n" (Printf.sprintf "%d %d"));
    (fun s -> bscanf s "%i" string_of_int); (fun s -> bscanf s "%u" string_of_int);
    (fun s -> bscanf s "%Lx" Int64.to_string); (fun s -> bscanf s "%lo" Int32.to_string);
    (fun s -> bscanf s " %f" hex); (fun s -> bscanf s "%4.1f" hex);
    (fun s -> bscanf s "%s %3s" ( ^ )); (fun s -> bscanf s "%s@.%s@\n" (Printf.sprintf "%s|%s"));
    (fun s -> bscanf s "%[0-9a]%_[^ -]" Fun.id); (fun s -> bscanf s "%[]0-9-]@x" Fun.id);
    (fun s -> bscanf s "%c%0c" (Printf.sprintf "%c%c")); (fun s -> bscanf s "1 0\n%!" "matched");
    (fun s -> bscanf s "%_d %_s%N" string_of_int) ]

let () =
  let open Scanf in
  List.iter (fun input -> attempt input (fun s -> bscanf s "%S" Fun.id))
    [ {|"a\n\t\\\"\065\x41"z|}; "\"a\\\n   b\""; "z"; "\"z"; {|"\z"|}; {|"\999"|}; {|"\9a9"|} ];
  List.iter (fun input -> attempt input (fun s -> bscanf s "%C" (String.make 1))) [ "'a'"; {|'\n'|}; "'a" ];
  section "literals";
  List.iter (fun input -> attempt input (fun s -> bscanf s "%B" string_of_bool)) [ "true1"; "false"; "trux"; "z" ];
  List.iter (fun input -> attempt input (fun s -> bscanf s "%F" hex)) [ "1.5e3x"; "1"; "-0.25"; "0x1.8p1"; "nan"; "2e1" ];
  List.iter (fun input -> attempt input (fun s -> bscanf s "%h" hex)) [ "0x1.8p-1"; "1"; "-infinity"; "nan" ];
  attempt "99999999999999999999" (fun s -> bscanf s "%d" string_of_int);
  attempt "1" (fun s -> bscanf s "%*d" (fun _ _ -> ""));
  attempt "a@b%c@.d" (fun s -> bscanf s "%s@@%s@%%%s@.%s" (Printf.sprintf "%s|%s|%s|%s"));
  attempt "[3;4]" (fun s -> bscanf s ("[%r" ^^ ";%d]") (fun s -> bscanf s "%d" succ) (Printf.sprintf "%d %d"));
  section "corners";
  Random.init 2;
  for _ = 1 to 120 do
    let input = String.init (Random.int 8) (fun _ -> "0011179-+._exba \n".[Random.int 17]) in
    List.iter (attempt input) scanners
  done;
  section "seeded";
  let both = format_of_string "%d,%s" in
  print_endline (Option.value ~default:"none" (sscanf_opt "x" "%d" string_of_int));
  print_endline (Option.value ~default:"none" (sscanf_opt "4,a" both (fun n s -> string_of_int n ^ s)));
  ksscanf "x" (fun _ _ -> print_endline "handled") "%d" print_int;
  (try sscanf "1" "%d" (fun _ -> failwith "from the receiver") with Failure text -> print_endline text);
  print_endline (unescaped {|a\tb|});
  let left = ref 3000 in
  let digits = Scanning.from_function (fun () -> decr left; if !left < 0 then raise End_of_file else '7') in
  bscanf digits "%s%n" (fun text count -> Printf.printf "%d %d %b\n" (String.length text) count (Scanning.end_of_input digits))
