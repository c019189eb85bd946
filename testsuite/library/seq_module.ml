(* Seq: results, and exactly which elements each function forces, in order. *)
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
let show s = ints (List.of_seq (Seq.take 12 s))
open Seq
let traced l = map seen (List.to_seq l)
let a = traced [ 1; 2; 3; 4 ] and b = traced [ 20; 30 ]
let odd x = x land 1 = 1
let pair (x, y) = x * 100 + y
let nested s = show (flat_map (fun row -> append row (return 0)) s)
let () =
  [ "init", init 3 seen; "unfold", unfold (fun n -> if seen n > 2 then None else Some (n, n + 1)) 0;
    "cycle", cycle b; "cycle empty", cycle empty; "iterate", iterate (fun x -> seen x * 2) 1; "repeat", repeat 1;
    "mapi", mapi ( + ) a; "filter", filter odd a; "filter_map", filter_map (fun x -> if odd x then None else Some (-x)) a;
    "scan", take 3 (scan ( + ) 0 a); "take", take 2 a; "drop", drop 3 a; "drop all", drop 9 a;
    "take_while", take_while odd a; "drop_while", drop_while odd a; "concat", concat (List.to_seq [ a; empty; b ]);
    "zip", map pair (zip a b); "zip short", map pair (zip b a); "interleave", interleave a b;
    "sorted_merge", sorted_merge (fun x y -> x * 9 - y) a b; "product", map pair (product a b);
    "infinite product", map pair (product (ints 1) (ints 1)); "unzip", snd (unzip (zip a b));
    "partition", snd (partition odd a); "dispenser", of_dispenser (to_dispenser a);
    "partition_map", fst (partition_map (fun x -> if odd x then Either.Left x else Right x) a) ]
  |> List.iter (fun (name, s) -> case name (fun () -> show s));
  case "group" (fun () -> nested (group (fun x y -> x / 2 = y / 2) a));
  case "transpose" (fun () -> nested (transpose (List.to_seq [ a; b ])));
  case "memoize" (fun () -> let m = memoize a in show (append m m));
  case "once" (fun () -> let o = once b in try show (append o o) with Forced_twice -> "twice");
  case "take" (fun () -> show (take (-1) a)); case "drop" (fun () -> show (drop (-1) a));
  case "init" (fun () -> show (init (-1) seen));
  [ a; b; empty ] |> List.iter (fun s ->
      case "consume" (fun () -> int (length s + fold_lefti (fun t i x -> t + i * x) 0 s) ^ bool (is_empty s));
      case "search" (fun () -> bool (for_all odd s) ^ bool (exists odd s) ^ opt (find odd s) ^ opt (find_index odd s));
      case "pairs" (fun () -> int (fold_left2 (fun t x y -> t + x * y) 0 a s) ^ bool (for_all2 ( <= ) a s) ^ bool (exists2 ( < ) a s));
      case "compare" (fun () -> int (compare ( - ) a s) ^ bool (equal ( <= ) s a)))
