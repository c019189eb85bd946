(* Array: results, errors and the order of callbacks. *)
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
open Array
let a = [| 3; 1; 4; 1; 5 |] and b = [| 9; 2; 6; 5; 3 |]
let show a = ints (to_list a)
let rows m = show (concat (to_list m))
let big x = seen x > 3
let half x = if seen x mod 2 = 0 then Some (x / 2) else None
let () =
  [ -1, 2; 0, 0; 1, 3; 2, -1; 0, -1; 5, 0; 3, 3; 6, 0; 1, max_int ] |> List.iter (fun (i, n) ->
      case "sub" (fun () -> show (sub a i n));
      case "fill" (fun () -> let c = copy a in fill c i n 0; show c);
      case "blit" (fun () -> let c = copy a in blit c i c 2 n; blit b 0 c i n; show c);
      if n < 10 then begin
        case "init" (fun () -> show (init i seen));
        case "make_matrix" (fun () -> rows (make_matrix i n 7));
        case "init_matrix" (fun () -> rows (init_matrix i n (fun r c -> seen (10 * r + c))))
      end);
  case "create_float" (fun () -> int (length (create_float 3)));
  case "create_float" (fun () -> int (length (create_float (-1))));
  case "maps" (fun () -> show (append (map seen a) (mapi (fun i x -> seen (i * x)) b)));
  case "inplace" (fun () -> let c = copy a in map_inplace succ c; mapi_inplace ( * ) c; show c);
  case "folds" (fun () -> int (fold_left (fun s x -> s * 2 + seen x) (fold_right (fun x s -> seen x - s) a 0) b));
  case "fold_left_map" (fun () -> let s, c = fold_left_map (fun s x -> (s + seen x, s)) 0 a in int s ^ show c);
  [ a; b; [||] ] |> List.iter (fun c ->
      case "iter2" (fun () -> iter2 (fun x y -> ignore (seen (x + y))) a c; "");
      case "map2" (fun () -> show (map2 (fun x y -> seen (x * y)) a c));
      case "for_all2" (fun () -> bool (for_all2 (fun x y -> seen x <= y) a c));
      case "exists2" (fun () -> bool (exists2 (fun x y -> seen x > y) a c));
      case "combine" (fun () -> let x, y = split (combine a c) in show x ^ show y);
      case "search" (fun () -> bool (for_all big c) ^ bool (exists big c) ^ bool (mem 4 c) ^ bool (memq 9 c));
      case "finds" (fun () -> opt (find_opt big c) ^ opt (find_index big c) ^ opt (find_map half c));
      case "find_mapi" (fun () -> opt (find_mapi (fun i x -> half (i * x + 1)) c));
      case "seq" (fun () -> show (of_seq (Seq.append (to_seq c) (Seq.map fst (to_seqi c))))));
  case "shuffle" (fun () -> let c = copy b in shuffle ~rand:(fun n -> seen n / 3) c; show c);
  case "shuffle" (fun () -> shuffle ~rand:Fun.id (copy b); "");
  case "strings" (fun () -> String.concat "" (to_list (concat [ of_list [ "a"; "b" ]; [||]; make 2 "c" ])));
  case "labels" (fun () -> show (ArrayLabels.sub a ~pos:1 ~len:2))
