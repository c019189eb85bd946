(* File names, and command lines with their usage and error messages. *)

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

let guard f = try f () with Invalid_argument text -> text

let () =
  Random.init 5;
  for _ = 1 to 600 do
    let path = String.init (Random.int 7) (fun _ -> "ab..//'".[Random.int 7]) in
    let open Filename in
    note (Printf.sprintf "%s: %s %s %s %s %s %s %s %b %b" path (basename path) (dirname path) (extension path)
      (guard (fun () -> chop_extension path)) (guard (fun () -> chop_suffix path "a")) (concat path "x")
      (quote path) (is_relative path) (is_implicit path))
  done;
  note (Filename.quote_command "a b" ~stdin:"i" ~stdout:"o" ~stderr:"o" [ "x"; "" ]);
  section "names";
  let log = Buffer.create 16 in
  let say text = Buffer.add_string log (text ^ ";") in
  let flag = ref false and number = ref 0 in
  let options = Arg.[
    ("-u", Unit (fun () -> say "unit"), " does nothing"); ("-v", Set flag, "no leading space");
    ("-n", Set_int number, "<count> a number"); ("--float", Float (fun x -> say (string_of_float x)), "<a b>\twith a tab");
    ("-b", Bool (fun b -> say (string_of_bool b)), ""); ("-s", Symbol ([ "x"; "y" ], say), " a choice");
    ("-t", Tuple [ String say; Int (fun n -> say (string_of_int n)) ], "pair"); ("--", Rest say, " the rest");
    ("-all", Rest_all (fun words -> say (String.concat "+" words)), " all the rest") ]
  in
  List.iter (fun options -> print_string (Arg.usage_string options "usage")) [ options; Arg.align options; Arg.align ~limit:6 options ];
  let words = [| "-u"; "-v"; "-n"; "--float"; "-b"; "-s"; "-t"; "--"; "-all"; "x"; "3"; "3"; "true"; "-n=4"; "-u=1"; "-z"; "-z=1"; "-help"; "bad"; ""; "-" |] in
  for _ = 1 to 400 do
    let line = Array.init (Random.int 5) (fun _ -> words.(Random.int (Array.length words))) in
    let current = ref 0 in
    let anonymous word = if word = "bad" then raise (Arg.Bad "refused") else say word in
    Buffer.clear log;
    (try Arg.parse_argv ~current (Array.append [| "prog" |] line) options anonymous "usage" with
    | Arg.Bad text -> say (List.hd (String.split_on_char '\n' text))
    | Arg.Help text -> say (string_of_int (String.length text)));
    note (Printf.sprintf "%s => %s %b %d %d" (String.concat " " (Array.to_list line)) (Buffer.contents log) !flag !number !current)
  done;
  section "command lines"
