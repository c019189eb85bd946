(* Dynarray: results, capacities and errors. *)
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
open Dynarray
let show d = ints (to_list d) ^ "/" ^ int (capacity d)
let after f = let d = of_list [ 3; 1; 4 ] in f d; show d
let big x = seen x > 3
let () =
  [ -1; 0; 2; 3; 9 ] |> List.iter (fun n ->
      case "make" (fun () -> show (make n 7)); case "init" (fun () -> show (init n seen));
      case "get" (fun () -> after (fun d -> ignore (seen (get d n)))); case "set" (fun () -> after (fun d -> set d n 0));
      case "truncate" (fun () -> after (fun d -> truncate d n));
      case "ensure" (fun () -> after (fun d -> ensure_capacity d n));
      case "set_capacity" (fun () -> after (fun d -> set_capacity d n));
      case "blit to" (fun () -> after (fun d -> blit ~src:d ~src_pos:1 ~dst:d ~dst_pos:n ~len:2));
      case "blit from" (fun () -> after (fun d -> blit ~src:d ~src_pos:n ~dst:d ~dst_pos:0 ~len:1));
      case "blit length" (fun () -> after (fun d -> blit ~src:d ~src_pos:0 ~dst:d ~dst_pos:1 ~len:n)));
  let none = create () in
  case "get" (fun () -> int (get none 0)); case "get_last" (fun () -> int (get_last none));
  case "pop_last" (fun () -> remove_last none; int (pop_last none));
  case "pop" (fun () -> after (fun d -> ignore (seen (pop_last d)); print_string (opt (find_last d)); fit_capacity d));
  case "clear" (fun () -> after clear ^ after reset);
  case "append" (fun () -> after (fun d -> append d (copy d); append_list d [ 5 ]; append_array d [| 6; 7 |]; append_seq d (Seq.return 8)));
  case "append self" (fun () -> after (fun d -> append d d));
  case "grow in iter" (fun () -> after (fun d -> iter (add_last d) d));
  case "shrink in iter" (fun () -> after (fun d -> iter (fun _ -> clear d) d));
  case "grow in seq" (fun () -> after (fun d -> Seq.iter (add_last d) (to_seq d)));
  case "reentrant" (fun () -> after (fun d -> Seq.iter (fun x -> if x > 2 then add_last d (x - 1)) (to_seq_reentrant d)));
  case "reentrant rev" (fun () -> after (fun d -> Seq.iter (fun x -> ignore (seen x); truncate d 1) (to_seq_rev_reentrant d)));
  let d = of_array [| 3; 1; 4; 1; 5 |] in
  case "maps" (fun () -> show (mapi ( + ) (map seen d)) ^ show (filter big d) ^ show (filter_map (fun x -> if x > 1 then Some (-x) else None) d));
  case "folds" (fun () -> int (fold_left ( - ) (fold_right ( - ) d 0) d) ^ show (of_seq (to_seq_rev d)));
  case "search" (fun () -> bool (exists big d) ^ bool (for_all big d) ^ bool (mem 5 d) ^ opt (find_opt big d) ^ opt (find_index big d));
  case "compare" (fun () -> ints [ compare ( - ) d none; compare ( - ) none d; compare ( - ) d (map (( * ) 3) d) ] ^ bool (equal ( = ) d (copy d)));
  case "growth" (fun () ->
      let words = create () in
      for i = 1 to 2000 do add_last words (int i) done;
      get_last words ^ "/" ^ int (capacity words))
