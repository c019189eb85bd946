(* List, Array, Seq, Set and Map: results, and the order in which they call back. *)
open Sequence
module Ints = Set.Make (Int)
module Table = Map.Make (Int)

let seen x = note (int x); if one_in 8 then sometimes_fail (); x
let test x = seen x mod 3 = 0
let maybe x = if test x then None else Some (x * 7 mod 10)
let add x y = let x = seen x in (x + seen y) mod 100
let order x y = compare (seen x / 2) (y / 2)
let side x = if test x then Either.Left x else Right x
let ints = list int

let () = run ~length:60 @@ fun () ->
  let draw () = List.init (pick [| 0; 1; 2; 3; 5; 8; 13; 30 |]) (fun _ -> Random.int 24) in
  let l = draw () in
  let m = if Random.bool () then List.rev l else draw () in
  print_endline (pair ints ints (l, m));
  let on name show f () = call name show f in
  let index () = let index = between (-1) (List.length l + 1) in note (int index); index in
  let range f = let start = index () in f start (index ()) in
  let a = Array.of_list l and b = Array.of_list m in
  let changed name f () = let copy = Array.copy a in call name unit (fun () -> f copy); print_endline (array int copy) in
  let s = Seq.map seen (List.to_seq l) and t = Seq.map (fun x -> -seen x) (List.to_seq m) in
  let seq show items = note "made"; list show (List.of_seq (Seq.take 9 items)) in
  let x = Ints.of_list l and y = List.fold_right Ints.add m Ints.empty in
  (* A hash and the order of some callbacks show the shape of a tree. *)
  let shape set = pair ints int (Ints.elements set, Hashtbl.hash_param 200 200 set) in
  let set set = shape set ^ bool (set == x) in
  let p = Table.of_list (List.mapi (fun i k -> (k, i)) l) and q = Table.of_seq (Seq.map (fun k -> (k, k)) (List.to_seq m)) in
  let map map = pair (list (pair int int)) int (Table.bindings map, Hashtbl.hash_param 200 200 map) ^ bool (map == p) in
  let lists = List.
    [| on "nth" int (fun () -> nth l (index ())); on "nth_opt" (option int) (fun () -> nth_opt l (index ()));
       on "init" ints (fun () -> init (index ()) seen); on "map" ints (fun () -> map seen l);
       on "mapi" ints (fun () -> mapi add l); on "rev_map" ints (fun () -> rev_map seen l);
       on "filter" ints (fun () -> filter test l); on "filteri" ints (fun () -> filteri (fun _ -> test) l);
       on "filter_map" ints (fun () -> filter_map maybe l); on "concat_map" ints (fun () -> concat_map (fun x -> [ seen x; x ]) l);
       on "fold_right" int (fun () -> fold_right add l 0); on "fold_left_map" (pair int ints) (fun () -> fold_left_map (fun s x -> (add s x, s)) 0 l);
       on "map2" ints (fun () -> map2 add l (rev (map2 ( + ) l m))); on "rev_map2" ints (fun () -> rev_map2 add l m);
       on "iter2" unit (fun () -> iter2 (fun x y -> ignore (add x y)) l m);
       on "fold_left2" int (fun () -> fold_left2 (fun _ -> add) 0 l m); on "fold_right2" int (fun () -> fold_right2 (fun x y _ -> add x y) l m 0);
       on "for_all2" bool (fun () -> for_all2 (fun x y -> add x y > 5) l m); on "exists2" bool (fun () -> exists2 (fun x y -> add x y < 5) l m);
       on "combine" (pair ints ints) (fun () -> split (combine l m)); on "partition" (pair ints ints) (fun () -> partition test l);
       on "partition_map" (pair ints ints) (fun () -> partition_map side l); on "find_mapi" (option int) (fun () -> find_mapi (fun _ -> maybe) l);
       on "equal" bool (fun () -> equal (fun x y -> order x y <> 1) l m); on "compare" int (fun () -> compare (fun x y -> 5 * order x y) l m);
       on "lengths" ints (fun () -> [ compare_lengths l m; compare_length_with l (index ()) ]);
       on "take" ints (fun () -> take (index ()) l); on "drop" ints (fun () -> drop (index ()) l);
       on "take_while" ints (fun () -> take_while (Fun.negate test) l); on "of_seq" ints (fun () -> of_seq s);
       on "sort" ints (fun () -> sort order l); on "sort_uniq" ints (fun () -> sort_uniq order l); on "merge" ints (fun () -> merge order l m) |]
  and arrays = Array.
    [| on "sub" (array int) (fun () -> range (sub a)); on "Array.init" (array int) (fun () -> init (index ()) seen);
       on "make_matrix" (array (array int)) (fun () -> let n = between (-1) 2 in make_matrix n (between (-1) 2) 0);
       on "init_matrix" (array (array int)) (fun () -> let n = between (-1) 2 in init_matrix n (between (-1) 2) add);
       on "Array.mapi" (array int) (fun () -> mapi add a); on "Array.map2" (array int) (fun () -> map2 add a b);
       on "Array.iter2" unit (fun () -> iter2 (fun x y -> ignore (add x y)) a b); on "Array.fold_right" int (fun () -> fold_right add a 0);
       on "Array.exists2" bool (fun () -> exists2 (fun x y -> add x y < 5) a b); on "Array.for_all2" bool (fun () -> for_all2 (fun x y -> add x y > 5) a b);
       on "Array.combine" (array (pair int int)) (fun () -> combine a b); on "Array.of_seq" (array int) (fun () -> of_seq s);
       on "Array.fold_left_map" (pair int (array int)) (fun () -> fold_left_map (fun s x -> (add s x, s)) 0 a);
       changed "fill" (fun a -> range (fill a) 0); changed "blit" (fun a -> range (blit a (index ()) a));
       changed "map_inplace" (map_inplace seen); changed "shuffle" (shuffle ~rand:(fun n -> between 0 (seen n - 1)));
       changed "Array.sort" (sort (fun x y -> note (int x); compare (x / 2) (y / 2)));
       changed "stable_sort" (stable_sort (fun x y -> note (int x); compare (x / 2) (y / 2))) |]
  and sequences = Seq.
    [| on "Seq.append" (seq int) (fun () -> append s t); on "Seq.flat_map" (seq int) (fun () -> flat_map (fun _ -> take 2 t) s);
       on "Seq.init" (seq int) (fun () -> init (index ()) seen); on "Seq.iterate" (seq int) (fun () -> iterate (add 1) 0);
       on "Seq.cycle" (seq int) (fun () -> cycle s); on "Seq.scan" (seq int) (fun () -> scan add 0 s);
       on "Seq.take" (seq int) (fun () -> take (index ()) s); on "Seq.drop" (seq int) (fun () -> drop (index ()) s);
       on "Seq.drop_while" (seq int) (fun () -> drop_while test s); on "Seq.group" (seq (seq int)) (fun () -> group (fun x y -> order x y <= 0) s);
       on "Seq.memoize" (pair (seq int) (seq int)) (fun () -> let s = memoize s in (s, s));
       on "Seq.once" (pair (seq int) (seq int)) (fun () -> let s = once s in (s, s));
       on "Seq.transpose" (seq (seq int)) (fun () -> transpose (List.to_seq [ s; t; s ]));
       on "Seq.zip" (seq (pair int int)) (fun () -> zip s t); on "Seq.interleave" (seq int) (fun () -> interleave s t);
       on "Seq.sorted_merge" (seq int) (fun () -> sorted_merge order s (map abs t)); on "Seq.map_product" (seq int) (fun () -> map_product add s t);
       on "Seq.partition" (pair (seq int) (seq int)) (fun () -> partition_map side s);
       on "Seq.equal" bool (fun () -> equal (fun _ _ -> true) s t); on "Seq.compare" int (fun () -> compare (fun _ _ -> 0) s t);
       on "Seq.fold_left2" int (fun () -> fold_left2 (fun _ -> add) 0 s t); on "Seq.exists2" bool (fun () -> exists2 (fun x y -> x = -y) s t) |]
  and sets = Ints.
    [| on "union" set (fun () -> union x y); on "inter" shape (fun () -> inter x y); on "diff" shape (fun () -> diff x y);
       on "add" set (fun () -> add (index ()) x); on "remove" set (fun () -> remove (index ()) x); on "Set.map" set (fun () -> map (fun x -> seen x * 5 mod 24) x);
       on "Set.filter" set (fun () -> filter test x); on "Set.filter_map" set (fun () -> filter_map maybe x);
       on "Set.partition" (pair set set) (fun () -> partition test x); on "split" (pair set set) (fun () -> let l, _, r = split (index ()) x in (l, r));
       on "Set.exists" bool (fun () -> exists test x); on "Set.for_all" bool (fun () -> for_all (Fun.negate test) x);
       on "find_first" int (fun () -> find_first (fun x -> seen x > 9) x); on "find_last" int (fun () -> find_last (fun x -> seen x < 9) x);
       on "relations" (list bool) (fun () -> [ subset x y; disjoint x y; equal x y; compare x y < 0; x < y ]); on "choose" int (fun () -> choose y);
       on "to_seq_from" (seq int) (fun () -> to_seq_from (index ()) x) |]
  and maps =
    let show = map in
    Table.
      [| on "Map.add" show (fun () -> add (index ()) 1 p); on "Map.remove" show (fun () -> remove (index ()) p);
         on "update" show (fun () -> update (index ()) (fun old -> maybe (Option.value old ~default:1)) p);
         on "Map.merge" show (fun () -> merge (fun k _ _ -> maybe k) p q); on "Map.union" show (fun () -> union (fun k _ _ -> maybe k) p q);
         on "Map.mapi" show (fun () -> mapi (fun k _ -> seen k) p); on "Map.filter" show (fun () -> filter (fun k _ -> test k) p);
         on "Map.filter_map" show (fun () -> filter_map (fun k _ -> maybe k) p); on "Map.partition" (pair show show) (fun () -> partition (fun k _ -> test k) p);
         on "Map.exists" bool (fun () -> exists (fun k _ -> test k) p); on "Map.compare" int (fun () -> compare order p (map Fun.id p));
         on "Map.equal" bool (fun () -> equal (fun x _ -> seen x >= 0) p q) |]
  in
  Array.concat [ lists; arrays; sequences; sets; maps ]
