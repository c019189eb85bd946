(* Random operations on maps. [exists] visits a root before its subtrees, so it shows each shape. *)
let seed = ref 1
let rand n = seed := (!seed * 25214903917 + 11) land 0xFFFFFFFFFFFF; (!seed lsr 17) mod n
let digest = ref 0
let mix n = digest := (!digest * 31 + n) land 0xFFFFFFFFFFF
let report name = print_endline (name ^ " " ^ string_of_int !digest); digest := 0
module M = Map.Make (Int)
let flag b = mix (Bool.to_int b)
let some o = mix (Option.value o ~default:(-1))
let traced f k v = mix k; mix v; f k v
let pool = Array.make 8 M.empty
let operations = M.[
  "add", (fun a _ x -> add x (x land 1) a); "remove", (fun a _ x -> remove x a);
  "update", (fun a _ x -> update x (function Some 0 -> None | Some v -> Some (v lor 1) | None -> if x > 50 then Some x else None) a);
  "union", (fun a b _ -> union (fun k v w -> mix k; if v = w then None else Some (v - w)) a b);
  "merge", (fun a b _ -> merge (fun k v w -> mix k; some v; some w; if k land 3 = 0 then w else v) a b);
  "split", (fun a _ x -> let l, p, r = split x a in some p; if x land 1 = 0 then l else r);
  "filter", (fun a _ x -> filter (traced (fun k _ -> k mod (x + 2) > 0)) a);
  "partition", (fun a _ _ -> fst (partition (traced (fun _ v -> v > 0)) a));
  "mapi", (fun a _ _ -> map succ (mapi (traced ( + )) a));
  "filter_map", (fun a _ _ -> filter_map (traced (fun k v -> if v = 1 then None else Some (k land 3))) a);
  "seq", (fun a b x -> Seq.iter (fun (k, _) -> mix k) (to_rev_seq a); add_seq (to_seq_from x b) a);
  "queries", (fun a b x ->
      List.iter flag [ mem x a; equal ( = ) a b; a = b; a < b; for_all (traced (fun k _ -> k < x)) a ];
      List.iter (fun o -> some (Option.map fst o))
        [ min_binding_opt a; max_binding_opt a; choose_opt a; find_first_opt (( <= ) x) a; find_last_opt (( >= ) x) a ];
      List.iter mix (compare ( - ) a b :: cardinal a :: fold (fun k v s -> k * v - s) a 0 :: List.map snd (bindings a));
      mix (try find x a with Not_found -> -1); a) ]
let () =
  operations |> List.iter (fun (name, operation) ->
      for _ = 1 to 150 do
        pool.(rand 8) <- M.of_list (List.init (rand (1 lsl rand 8)) (fun _ -> (rand 100, rand 4)));
        let i = rand 8 in
        let result = operation pool.(i) pool.(rand 8) (rand 100) in
        flag (M.exists (traced (fun _ _ -> false)) result);
        if List.mem name [ "add"; "remove"; "update"; "filter" ] then flag (result == pool.(i));
        pool.(i) <- result
      done;
      report name);
  let module L = MoreLabels.Map.Make (String) in
  L.(empty |> add_to_list ~key:"k" ~data:1 |> add_to_list ~key:"k" ~data:2 |> iter ~f:(fun ~key:_ ~data -> List.iter mix data));
  report "labels"
