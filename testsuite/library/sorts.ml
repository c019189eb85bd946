(* Every sort makes OCaml's comparisons in OCaml's order, even if they are not a true order. *)
let seed = ref 1
let rand n = seed := (!seed * 25214903917 + 11) land 0xFFFFFFFFFFFF; (!seed lsr 17) mod n
let digest = ref 0
let mix n = digest := (!digest * 31 + n) land 0xFFFFFFFFFFF
let report name = print_endline (name ^ " " ^ string_of_int !digest); digest := 0
let orders =
  [ "by key", (fun a b -> a / 1000 - b / 1000);
    "never equal", (fun a b -> if a / 1000 < b / 1000 then -1 else 1);
    "random", (fun _ _ -> rand 3 - 1) ]
let on_array sort order l = let a = Array.of_list l in sort order a; Array.to_list a
let sorts =
  [ "List.sort", List.sort; "List.sort_uniq", List.sort_uniq;
    "Array.sort", on_array Array.sort; "Array.stable_sort", on_array Array.stable_sort ]
let () =
  sorts |> List.iter (fun (sort_name, sort) ->
      orders |> List.iter (fun (order_name, order) ->
          for round = 0 to 199 do
            let count = if round < 190 then round mod 19 else round in
            let l = List.init count (fun i -> rand (1 + round mod 23) * 1000 + i) in
            List.iter mix (sort (fun a b -> mix a; mix b; order a b) l)
          done;
          report (sort_name ^ " " ^ order_name)));
  let words = List.init 300 (fun i -> (string_of_int (rand 50), i)) in
  List.iter (fun (_, i) -> mix i) (List.stable_sort (fun (a, _) (b, _) -> compare a b) words);
  report "strings"
