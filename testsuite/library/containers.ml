(* Buffer, Queue, Stack and Atomic. *)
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
let () =
  let b = Buffer.create (-5) in
  let after f = Buffer.clear b; Buffer.add_string b "abcde"; f (); Buffer.contents b in
  [ -1, 1; 0, 0; 1, 3; 5, 0; 4, 2; 6, -1 ] |> List.iter (fun (i, n) ->
      case "substring" (fun () -> after (fun () -> Buffer.add_substring b "01234" i n));
      case "subbytes" (fun () -> after (fun () -> Buffer.add_subbytes b (Bytes.make 5 'x') i n));
      case "truncate" (fun () -> after (fun () -> Buffer.truncate b i));
      case "sub" (fun () -> ignore (after ignore); Buffer.sub b i n);
      case "nth" (fun () -> String.make 1 (Buffer.nth b i));
      case "blit" (fun () -> let t = Bytes.make 4 '.' in Buffer.blit b i t 1 n; Bytes.to_string t));
  case "self" (fun () -> after (fun () -> for _ = 1 to 3 do Buffer.add_buffer b b; Buffer.add_char b '!' done));
  case "reset" (fun () -> after (fun () -> Buffer.reset b; Buffer.add_seq b (String.to_seq "xyz")));
  case "seq" (fun () -> Buffer.(output_buffer stdout (of_seq (to_seq b))); int (Buffer.length b));
  [ "$a $(b c)${d{e}}$f_1."; "\\$a \\x \\\\$b \\"; "$ $"; "$(open"; "$$a"; "${}" ] |> List.iter (fun text ->
      case "substitute" (fun () -> after (fun () -> Buffer.add_substitute b (fun name -> "<" ^ name ^ ">") text)));
  let q = Queue.of_seq (List.to_seq [ 1; 2; 3 ]) and r = Queue.create () in
  let queue q = ints (Queue.length q :: List.of_seq (Queue.to_seq q)) in
  case "transfer" (fun () -> Queue.transfer (Queue.copy q) r; Queue.push 4 q; Queue.transfer q r; queue q ^ queue r);
  case "take" (fun () -> Queue.drop r; ints [ Queue.pop r; Queue.peek r; Queue.fold ( - ) 0 r ] ^ opt (Queue.take_opt r));
  case "drain" (fun () -> while not (Queue.is_empty r) do ignore (seen (Queue.take r)) done; Queue.add 8 r; queue r);
  case "empty" (fun () -> opt (Queue.peek_opt q) ^ try int (Queue.top q) with Queue.Empty -> "Empty");
  case "equal" (fun () -> Queue.add 8 q; bool (q = r));
  let s = Stack.of_seq (List.to_seq [ 1; 2; 3; 4 ]) in
  let t = Stack.copy s in
  case "stack" (fun () -> Stack.drop s; ints [ Stack.pop s; Stack.top s; Stack.length s; Stack.fold ( - ) 0 t ]);
  case "copy" (fun () -> Stack.push 5 t; ints (List.of_seq (Stack.to_seq t)) ^ opt (Stack.pop_opt t));
  case "empty" (fun () -> Stack.clear s; opt (Stack.top_opt s) ^ try int (Stack.pop s) with Stack.Empty -> "Empty");
  let a = Atomic.make 1 in
  case "atomic" (fun () -> Atomic.incr a; bool (Atomic.compare_and_set a 1 5) ^ bool (Atomic.compare_and_set a 2 6));
  case "atomic" (fun () -> ints [ Atomic.get a; Atomic.exchange a 0; Atomic.fetch_and_add a 3 ])
