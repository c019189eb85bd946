(* Random operations on hash tables, with the iteration order checked throughout. *)
let seed = ref 1
let rand n = seed := (!seed * 25214903917 + 11) land 0xFFFFFFFFFFFF; (!seed lsr 17) mod n
let digest = ref 0
let mix n = digest := (!digest * 31 + n) land 0xFFFFFFFFFFF
let report name = print_endline (name ^ " " ^ string_of_int !digest); digest := 0
let exercise key code =
  for round = 0 to 11 do
    let t = ref (Hashtbl.create (round * 7)) and range = 4 + round * round * 4 in
    let visit k v = mix (code k); mix v in
    for step = 1 to 900 do
      let k = key (rand range) in
      match rand 400 with
      | 0 -> if round mod 3 = 0 then Hashtbl.clear !t else if round mod 3 = 1 then Hashtbl.reset !t
      | 1 -> t := Hashtbl.copy !t
      | 2 -> Hashtbl.filter_map_inplace (fun k v -> visit k v; if v mod 5 = 0 then None else Some (v + 1)) !t
      | 3 -> Hashtbl.iter (fun k v -> visit k v; if List.length (Hashtbl.find_all !t k) = 1 then Hashtbl.replace !t k (v + 2)) !t
      | 4 -> Seq.iter (fun (k, v) -> visit k v) (Hashtbl.to_seq !t)
      | 5 -> let s = Hashtbl.stats !t in mix s.num_buckets; Array.iter mix s.bucket_histogram
      | 6 -> t := Hashtbl.rebuild !t
      | n when n < 100 -> Hashtbl.add !t k step
      | n when n < 200 -> Hashtbl.replace !t k step
      | n when n < 300 -> Hashtbl.remove !t k
      | _ ->
        List.iter mix (Hashtbl.find_all !t k);
        mix (try Hashtbl.find !t k with Not_found -> Bool.to_int (Hashtbl.mem !t k))
    done;
    mix (Hashtbl.fold (fun k v n -> visit k v; n + 1) !t (Hashtbl.length !t))
  done

module Modular = Hashtbl.Make (struct
    type t = int
    let equal a b = a mod 100 = b mod 100
    let hash a = -(a mod 100) * 1_000_000_007
  end)
module Seeded = Hashtbl.MakeSeeded (String)

let () =
  exercise Fun.id Fun.id; report "ints";
  exercise (fun n -> (string_of_int n, n land 3)) (fun (s, _) -> int_of_string s); report "pairs";
  let m = Modular.create 1 in
  for i = 1 to 300 do Modular.replace m (rand 1000) i done;
  Modular.iter (fun k v -> mix k; mix v; if v land 1 = 0 then Modular.remove m k) m;
  Seq.iter mix (Modular.to_seq_keys m); report "Make";
  let s = Seeded.of_seq (Seq.init 90 (fun i -> (string_of_int (i mod 70), i))) in
  Seq.iter mix (Seeded.to_seq_values s); report "MakeSeeded";
  let r = Hashtbl.create ~random:true 1 in
  Hashtbl.add_seq r (Seq.init 100 (fun i -> (i, i * i)));
  for i = 0 to 99 do mix (Hashtbl.find r i) done; report "random";
  let g = Hashtbl.of_seq (Seq.init 8 (fun i -> (i, i))) in
  Hashtbl.iter (fun k v -> mix k; if v < 3 then Hashtbl.add g (k + 100) 9) g; report "adding while iterating";
  let named () = let t = Hashtbl.create 1 in Hashtbl.add t "k" "v"; t in
  print_endline (string_of_bool (named () = named ()));
  let module L = MoreLabels.Hashtbl in
  L.add g ~key:1 ~data:2;
  mix (L.fold g ~init:0 ~f:(fun ~key ~data n -> n * 3 + key + data)); report "labels"
