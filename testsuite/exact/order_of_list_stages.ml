(* Each stage of a chain ends before the next begins, wherever that can be seen. *)
let numbers = Sys.opaque_identity [ 3; 1; 0; 2 ]
let[@inline never] both_print l = l |> List.map (fun x -> print_int x; x + 1) |> List.iter (fun y -> print_int y)
let[@inline never] first_prints l = l |> List.map (fun x -> print_int x; x + 1) |> List.exists (fun y -> y = 2)
let[@inline never] first_raises l = l |> List.map (fun x -> 6 / x) |> List.iter (fun y -> print_int y)
let[@inline never] both_raise l = l |> List.map (fun x -> 6 / x) |> List.iter (fun y -> if y = 6 then raise Exit)
let[@inline never] second_writes a l = l |> List.map (fun x -> a.(0) + x) |> List.iter (fun y -> a.(0) <- y)
let[@inline never] write_between r l =
  let added = List.map (fun x -> x + !r) l in
  r := 100;
  List.fold_left (fun s y -> (2 * s) + y) 0 added
let[@inline never] handled l = List.fold_left (fun s y -> s + y) 7 (try List.map (fun x -> 6 / x) l with _ -> [])
let[@inline never] keeps_tail l = List.map (fun x -> x * 3) l |> List.drop_while (fun y -> y > 4)
let[@inline never] fused l =
  l |> List.concat_map (fun x -> List.init x (fun i -> (x, i))) |> List.filter (fun (x, i) -> x <> i + 1)
  |> List.mapi (fun k (x, i) -> (100 * k) + (10 * x) + i) |> List.take 2

let attempt f = (try f () with e -> print_string (Printexc.to_string e)); print_newline ()
let () =
  attempt (fun () -> both_print numbers);
  attempt (fun () -> print_string (string_of_bool (first_prints numbers)));
  attempt (fun () -> first_raises numbers);
  attempt (fun () -> both_raise numbers);
  attempt (fun () -> let a = Sys.opaque_identity [| 1 |] in second_writes a numbers; print_int a.(0));
  attempt (fun () -> print_int (write_between (Sys.opaque_identity (ref 1)) numbers));
  attempt (fun () -> print_int (handled numbers));
  attempt (fun () -> List.iter print_int (keeps_tail numbers));
  attempt (fun () -> List.iter (Printf.printf "%d ") (fused numbers))
