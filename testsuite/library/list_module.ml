(* List: results, errors and the order of callbacks. *)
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
open List
let l = [ 3; 1; 4; 1; 5 ] and m = [ 9; 2; 6; 5; 3 ] and short = [ 7 ]
let pairs = combine l m
let two (a, b) = ints a ^ ints b
let big x = seen x > 3
let half x = if seen x mod 2 = 0 then Some (x / 2) else None
let () =
  case "lengths" (fun () -> ints [ length l; compare_lengths l m; compare_lengths [] l; compare_lengths l short ]);
  case "length_with" (fun () -> ints (concat_map (fun n -> [ compare_length_with l n; compare_length_with [] n ]) [ -1; 0; 5; 6 ]));
  case "hd" (fun () -> int (hd [])); case "tl" (fun () -> ints (tl []));
  iter (fun n ->
      case "nth" (fun () -> int (nth l n)); case "nth_opt" (fun () -> opt (nth_opt l n));
      case "take" (fun () -> ints (take n l)); case "drop" (fun () -> ints (drop n l));
      case "init" (fun () -> ints (init n seen))) [ -1; 0; 4; 5; 6 ];
  case "build" (fun () -> ints (concat [ rev l; []; rev_append l m; append short short; flatten [ cons 0 [] ] ]));
  case "mapi" (fun () -> ints (mapi (fun i x -> seen (i * x)) l));
  case "rev_map" (fun () -> ints (rev_map seen l));
  case "iteri" (fun () -> iteri (fun i x -> ignore (seen (i + x))) l; bool (is_empty l));
  case "folds" (fun () -> int (fold_left (fun a x -> a * 2 + seen x) (fold_right (fun x a -> seen x - a) l 0) m));
  case "fold_left_map" (fun () -> let a, r = fold_left_map (fun a x -> (a + seen x, a)) 0 l in ints (a :: r));
  iter (fun m ->
      case "iter2" (fun () -> iter2 (fun x y -> ignore (seen (x + y))) l m; "");
      case "map2" (fun () -> ints (map2 ( * ) l m));
      case "rev_map2" (fun () -> ints (rev_map2 (fun x y -> seen (x - y)) l m));
      case "fold_left2" (fun () -> int (fold_left2 (fun a x y -> seen (a + x * y)) 0 l m));
      case "fold_right2" (fun () -> int (fold_right2 (fun x y a -> seen (a + x * y)) l m 0));
      case "for_all2" (fun () -> bool (for_all2 (fun x y -> seen x < y) l m));
      case "exists2" (fun () -> bool (exists2 (fun x y -> seen x > y) l m));
      case "combine" (fun () -> two (split (combine l m)));
      case "compare" (fun () -> int (compare (fun x y -> seen x - y) l m) ^ bool (equal ( <> ) l m))) [ m; short; [] ];
  iter (fun l ->
      case "search" (fun () -> bool (for_all big l) ^ bool (exists big l) ^ bool (mem 4 l) ^ bool (memq 7 l));
      case "find" (fun () -> int (find big l));
      case "finds" (fun () -> opt (find_opt big l) ^ opt (find_index big l) ^ opt (find_map half l));
      case "find_mapi" (fun () -> opt (find_mapi (fun i x -> half (i * x + 1)) l));
      case "filters" (fun () -> ints (find_all big l @ filteri (fun i x -> big (i + x)) l @ filter_map half l));
      case "while" (fun () -> two (take_while big l, drop_while big l));
      case "partition" (fun () -> two (partition big l));
      case "partition_map" (fun () -> two (partition_map (fun x -> if big x then Either.Left x else Right (-x)) l))) [ l; m; [] ];
  iter (fun k ->
      case "assoc" (fun () -> int (assoc k pairs)); case "assq" (fun () -> int (assq k pairs));
      case "assocs" (fun () -> opt (assoc_opt k pairs) ^ opt (assq_opt k pairs) ^ bool (mem_assoc k pairs) ^ bool (mem_assq k pairs));
      case "remove" (fun () -> two (split (remove_assoc k pairs @ remove_assq k pairs)))) [ 1; 8 ];
  case "nan" (fun () -> bool (mem nan [ nan ]));
  case "merge" (fun () -> ints (merge (fun x y -> x / 2 - y / 2) [ 1; 3; 4 ] [ 0; 2; 9 ]));
  case "seq" (fun () -> ints (of_seq (to_seq l)));
  case "labels" (fun () -> int (ListLabels.fold_left ~f:( + ) ~init:0 (StdLabels.List.map l ~f:succ)))
