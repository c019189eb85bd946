(* Random operations on sets. [exists] visits a root before its subtrees, so it shows each shape. *)
let seed = ref 1
let rand n = seed := (!seed * 25214903917 + 11) land 0xFFFFFFFFFFFF; (!seed lsr 17) mod n
let digest = ref 0
let mix n = digest := (!digest * 31 + n) land 0xFFFFFFFFFFF
let report name = print_endline (name ^ " " ^ string_of_int !digest); digest := 0
module S = Set.Make (Int)
let flag b = mix (Bool.to_int b)
let some o = mix (Option.value o ~default:(-1))
let traced f x = mix x; f x
let pool = Array.make 8 S.empty
let operations = S.[
  "add", (fun a _ x -> add x a); "remove", (fun a _ x -> remove x a);
  "union", (fun a b _ -> union a b); "inter", (fun a b _ -> inter a b); "diff", (fun a b _ -> diff a b);
  "split", (fun a _ x -> let l, p, r = split x a in flag p; if x land 1 = 0 then l else r);
  "filter", (fun a _ x -> filter (traced (fun y -> y mod (x + 2) > 0)) a);
  "partition", (fun a _ x -> snd (partition (traced (fun y -> y land x = 1)) a));
  "map", (fun a _ x -> map (traced (fun y -> if y > x then y * 7 mod 200 else y)) a);
  "filter_map", (fun a _ x -> filter_map (traced (fun y -> if y mod 9 = 0 then None else Some (y lxor (x land 5)))) a);
  "seq", (fun a b x -> Seq.iter mix (to_rev_seq a); add_seq (to_seq_from x b) a);
  "queries", (fun a b x ->
      List.iter flag [ mem x a; subset a b; subset (inter a b) b; disjoint a b; equal a b; is_empty a; for_all (traced (( > ) x)) a ];
      List.iter some [ min_elt_opt a; max_elt_opt a; choose_opt a; find_opt x a;
                       find_first_opt (traced (( <= ) x)) a; find_last_opt (traced (( >= ) x)) a ];
      List.iter mix (compare a b :: cardinal a :: fold ( - ) a 0 :: elements a);
      mix (try min_elt a with Not_found -> -1); a) ]
let () =
  operations |> List.iter (fun (name, operation) ->
      for _ = 1 to 150 do
        pool.(rand 8) <- S.of_list (List.init (rand (1 lsl rand 8)) (fun _ -> rand 200));
        let i = rand 8 in
        let result = operation pool.(i) pool.(rand 8) (rand 200) in
        flag (S.exists (traced (fun _ -> false)) result);
        mix (Hashtbl.hash result);
        if List.mem name [ "add"; "remove"; "filter"; "map" ] then flag (result == pool.(i));
        pool.(i) <- result
      done;
      report name);
  let module L = MoreLabels.Set.Make (Int) in
  L.iter (L.of_list [ 2; 1 ]) ~f:mix; report "labels"
