(* Chains of List functions, none of whose intermediate lists is needed. *)
let rec range a b = if a > b then [] else a :: range (a + 1) b
let pairs n = range 1 n |> List.concat_map (fun x -> range 1 x |> List.map (fun y -> (x, y)))
let () =
  let numbers = List.init 1000 (fun i -> i * 7919 mod 1003) and total = ref 0 in
  for k = 1 to 5000 do
    let shifted = numbers |> List.map (fun x -> x + k) |> List.filter (fun x -> x mod 3 > 0) in
    total := List.fold_left (fun s x -> ((31 * s) + x) land 0xFFFFFF) !total shifted;
    total := !total + (pairs 60 |> List.filter (fun (x, y) -> (x + y + k) mod 7 = 0) |> List.length)
  done;
  print_int !total
