(* Option, Result, Either, Fun, Int, Bool and Unit. *)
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
let options = [ None; Some 1; Some 2 ] and results = [ Ok 1; Error 1; Error 2 ]
let eithers = Either.[ left 1; right 1; right 2 ]
let table f l = ints (List.concat_map (fun a -> List.map (f a) l) l)
let () =
  options |> List.iter (fun o ->
      case "get" (fun () -> int (Option.get o));
      case "option" Option.(fun () ->
          opt (bind (map succ o) some) ^ opt (join (Some o)) ^ bool (is_none o)
          ^ ints (value o ~default:0 :: fold ~none:9 ~some:pred o :: to_list o @ List.of_seq (to_seq o))));
  results |> List.iter (fun r ->
      case "get_ok" (fun () -> int (Result.get_ok r)); case "get_error" (fun () -> int (Result.get_error r));
      case "result" Result.(fun () ->
          iter_error (fun e -> ignore (seen e)) (map_error succ r);
          opt (to_option (join (ok (bind (map succ r) ok)))) ^ ints (value r ~default:0 :: to_list r)));
  eithers |> List.iter (fun e ->
      case "either" Either.(fun () -> opt (find_left (map_left succ e)) ^ opt (find_right (map_right pred e)) ^ bool (is_right e)));
  case "orders" (fun () ->
      table (Option.compare ( - )) options ^ table (Result.compare ~ok:( - ) ~error:( + )) results
      ^ table (Either.compare ~left:( - ) ~right:( + )) eithers ^ table Bool.compare [ false; true ]);
  case "equal" (fun () ->
      table (fun a b -> Bool.to_int (Option.equal ( < ) a b)) options
      ^ table (fun a b -> Bool.to_int (Result.equal ~ok:( = ) ~error:( < ) a b)) results);
  case "Fun" Fun.(fun () -> ints [ const 1 2; flip ( - ) 1 5; compose succ (( * ) 2) 4 ] ^ bool (negate id true));
  case "protect" (fun () -> Fun.protect ~finally:(fun () -> ignore (seen 1)) (fun () -> failwith "work"));
  case "finally" (fun () -> try Fun.protect ~finally:(fun () -> failwith "end") (fun () -> "") with Fun.Finally_raised e -> raise e);
  case "Int" Int.(fun () -> ints [ abs min_int; rem (-7) 2; shift_right_logical minus_one 1; lognot 5; max 1 2; hash 5; of_float 2.9 ]);
  case "others" (fun () -> Bool.to_string true ^ int (Bool.hash true) ^ Unit.to_string ())
