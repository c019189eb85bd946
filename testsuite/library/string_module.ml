(* String, Bytes and Char: results and errors at every edge. *)
let case name f =
  print_string (name ^ ": ");
  print_endline
    (try f () with
     | Invalid_argument m -> "Invalid_argument " ^ m
     | Failure m -> "Failure " ^ m
     | Not_found -> "Not_found")
let int = string_of_int and bool = string_of_bool
let ints l = "[" ^ String.concat ";" (List.map int l) ^ "]"
let opt = function None -> "None" | Some n -> "Some " ^ int n
let seen n = print_string (int n ^ " "); n
open String
let s = "a,b,,Cd"
let edited f = let b = Bytes.of_string s in f b; Bytes.to_string b
let () =
  [ -1, 2; 0, 0; 1, 3; 2, -1; 7, 0; 5, 3; 1, max_int ] |> List.iter (fun (i, n) ->
      case "sub" (fun () -> sub s i n);
      case "fill" (fun () -> edited (fun b -> Bytes.fill b i n '*'));
      case "blit" (fun () -> edited (fun b -> Bytes.blit b i b 2 n));
      case "blit_string" (fun () -> edited (fun b -> blit "0123456" 1 b i n));
      case "extend" (fun () -> int (Bytes.length (Bytes.extend (to_bytes s) i n))));
  case "extend" (fun () -> Bytes.sub_string (Bytes.extend (to_bytes s) (-2) 3) 0 5 ^ of_bytes (Bytes.extend (to_bytes s) 0 (-3)));
  [ -2; -1; 0; 2; 6; 7; 8 ] |> List.iter (fun i ->
      case "make" (fun () -> make i 'x' ^ init i (fun k -> Char.chr (65 + k)));
      case "index_from" (fun () -> int (index_from s i ','));
      case "index_from_opt" (fun () -> opt (index_from_opt s i ','));
      case "rindex_from" (fun () -> int (rindex_from s i ','));
      case "rindex_from_opt" (fun () -> opt (rindex_from_opt s i ','));
      case "contains_from" (fun () -> bool (contains_from s i 'd'));
      case "rcontains_from" (fun () -> bool (rcontains_from s i 'b')));
  [ s; ""; ","; " \t\012x y\r\n"; "\011\"'\\\b\000\127\255"; "Cd" ] |> List.iter (fun t ->
      case "index" (fun () -> ints [ index t ','; rindex t ',' ]);
      case "search" (fun () -> opt (index_opt t 'd') ^ opt (rindex_opt t '\000') ^ bool (contains t '\000'));
      case "text" (fun () ->
          escaped (concat "|" ([ trim t; uppercase_ascii t; lowercase_ascii t; capitalize_ascii t; uncapitalize_ascii t ] @ split_on_char ',' t)));
      case "shared" (fun () -> bool (trim t == t) ^ bool (escaped t == t));
      case "affix" (fun () -> bool (starts_with ~prefix:t s) ^ bool (ends_with ~suffix:t s) ^ bool (ends_with ~suffix:s t));
      case "compare" (fun () -> ints [ compare t s; hash t; seeded_hash 3 t ] ^ bool (equal t s));
      case "folds" (fun () -> ints (fold_left (fun l c -> Char.code c :: l) (fold_right (fun c l -> Char.code c :: l) t []) t));
      case "tests" (fun () -> bool (for_all (fun c -> c > ' ') t) ^ bool (exists (fun c -> c = 'x') t));
      case "seq" (fun () -> escaped (of_seq (Seq.take 70 (Seq.cycle (to_seq t))) ^ of_seq (Seq.map snd (to_seqi t)))));
  case "mapi" (fun () -> mapi (fun i c -> Char.chr (Char.code c + seen i)) s);
  case "chars" (fun () -> concat "" (List.init 256 (fun i -> Char.escaped (Char.uppercase_ascii (Char.chr i)))));
  case "chr" (fun () -> make 1 (Char.chr 256));
  case "Char" (fun () -> ints [ Char.compare 'a' 'z'; Char.hash 'a'; Char.seeded_hash 1 'a' ]);
  case "labels" (fun () -> StringLabels.concat ~sep:"+" [ "x"; BytesLabels.sub_string (to_bytes s) ~pos:5 ~len:2 ])
