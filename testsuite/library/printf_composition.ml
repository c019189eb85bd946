(* Formats as values: partial application, concatenation, printers and every destination. *)
open Printf

let () =
  printf "[%5B][%-6b][%7s][%-7s][%*s][%8S][%C%C%C][%c][%%][%@][%,]\n" true false "ab" "ab" (-3) "a" "\"'\n\200" '\'' '"' '\t' 'x';
  printf "[@@][@%%][@%d][@.][@[<hov %d>][@;<1 2>][@<3>][@x][@{<a>@}]@\n" 1 2;
  let partial = printf "first %d, then %s\n" 1 in
  print_endline "nothing yet";
  partial "a";
  partial "b";
  let joined = "<%d" ^^ ", %s>" ^^ "\n" in
  let half = printf joined 3 in
  print_endline (string_of_format joined);
  half "late";
  let plain : _ format = "%03d" in
  printf plain 7;
  print_endline (sprintf plain 8);
  let rec tree () n = if n = 0 then "." else sprintf "(%a %d %a)" tree (n - 1) n tree (n - 1) in
  print_endline (sprintf "%t%a" (fun () -> sprintf "%s:" "tree") tree 3);
  let failing () () = sprintf "lost%t" (fun () -> raise Exit) in
  print_endline (sprintf "a%tc" (fun () -> try failing () () with Exit -> "b"));
  printf "x%ay%t%!z\n" (fun out -> fprintf out "<%d>") 1 (fun _ -> print_string "!");
  let buffer = Buffer.create 1 in
  bprintf buffer "%s%a%t" "a" (fun b -> bprintf b "%.1f") 2. (fun b -> bprintf b "%d" (Buffer.length b));
  kbprintf (fun b -> print_endline (Buffer.contents b)) buffer "%c" '.';
  let log enabled format = if enabled then printf format else ifprintf stdout format in
  log false "%t%d\n" (fun _ -> assert false) 1;
  log true "%d %s\n" 2 "shown";
  let fail format = ksprintf failwith format in
  (try fail "%d%s" 1 "x" with Failure text -> print_endline text);
  print_int (kfprintf (fun _ more -> more + 1) stdout "%s" "k" 41);
  List.iter (fun format -> printf format 255) [ " %d"; " %x"; " %o\n" ];
  try printf "%[a]" "a" with Invalid_argument text -> print_endline text
