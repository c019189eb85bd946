(* Immutable lists. A call under a constructor, as in [y :: map f rest], runs in constant stack. *)

type 'a t = 'a list = [] | ( :: ) of 'a * 'a list

let length (list : 'a list) : int =
  let rec count total = function [] -> total | _ :: rest -> count (total + 1) rest in
  count 0 list

let rec compare_lengths (xs : 'a list) (ys : 'b list) : int =
  match (xs, ys) with
  | _ :: xs, _ :: ys -> compare_lengths xs ys
  | [], [] -> 0
  | [], _ -> -1
  | _, [] -> 1

let rec compare_length_with (list : 'a list) (count : int) : int =
  match list with
  | [] -> compare 0 count
  | _ :: rest -> if count > 0 then compare_length_with rest (count - 1) else 1

let is_empty (list : 'a list) : bool = match list with [] -> true | _ :: _ -> false
let cons (head : 'a) (tail : 'a list) : 'a list = head :: tail
let hd (list : 'a list) : 'a = match list with head :: _ -> head | [] -> failwith "hd"
let tl (list : 'a list) : 'a list = match list with _ :: tail -> tail | [] -> failwith "tl"

(* ---- Positions ---- *)

let take (count : int) (list : 'a list) : 'a list =
  let rec copy count = function
    | x :: rest when count > 0 -> x :: copy (count - 1) rest
    | _ -> []
  in
  if count < 0 then invalid_arg "List.take" else copy count list

let drop (count : int) (list : 'a list) : 'a list =
  let rec skip count = function _ :: rest when count > 0 -> skip (count - 1) rest | rest -> rest in
  if count < 0 then invalid_arg "List.drop" else skip count list

let nth_opt (list : 'a list) (index : int) : 'a option =
  if index < 0 then invalid_arg "List.nth"
  else match drop index list with x :: _ -> Some x | [] -> None

let nth (list : 'a list) (index : int) : 'a =
  match nth_opt list index with Some x -> x | None -> failwith "nth"

(* ---- Building ---- *)

let rec rev_append (list : 'a list) (tail : 'a list) : 'a list =
  match list with [] -> tail | x :: rest -> rev_append rest (x :: tail)

let rev (list : 'a list) : 'a list = rev_append list []
let append (front : 'a list) (back : 'a list) : 'a list = front @ back

let init (count : int) (f : int -> 'a) : 'a list =
  let rec from index =
    if index = count then []
    else
      let x = f index in
      x :: from (index + 1)
  in
  if count < 0 then invalid_arg "List.init" else from 0

let concat_map (f : 'a -> 'b list) (list : 'a list) : 'b list =
  let rec emit pending rest =
    match (pending, rest) with
    | y :: pending, _ -> y :: emit pending rest
    | [], x :: rest -> emit (f x) rest
    | [], [] -> []
  in
  emit [] list

let concat (lists : 'a list list) : 'a list = concat_map (fun list -> list) lists
let flatten (lists : 'a list list) : 'a list = concat lists

(* ---- Traversals ---- *)

let rec iter (f : 'a -> unit) (list : 'a list) : unit =
  match list with
  | [] -> ()
  | x :: rest ->
    f x;
    iter f rest

let rec fold_left (f : 'acc -> 'a -> 'acc) (acc : 'acc) (list : 'a list) : 'acc =
  match list with [] -> acc | x :: rest -> fold_left f (f acc x) rest

(* Recursion is twice as fast as reversing, so only the end of a very long list is reversed. *)
let fold_right (f : 'a -> 'acc -> 'acc) (list : 'a list) (acc : 'acc) : 'acc =
  let rec from depth = function
    | [] -> acc
    | x :: rest when depth < 1_000_000 -> f x (from (depth + 1) rest)
    | long -> fold_left (fun acc x -> f x acc) acc (rev long)
  in
  from 0 list

let iteri (f : int -> 'a -> unit) (list : 'a list) : unit =
  let rec from index = function
    | [] -> ()
    | x :: rest ->
      f index x;
      from (index + 1) rest
  in
  from 0 list

let rec map (f : 'a -> 'b) (list : 'a list) : 'b list =
  match list with
  | [] -> []
  | x :: rest ->
    let y = f x in
    y :: map f rest

let mapi (f : int -> 'a -> 'b) (list : 'a list) : 'b list =
  let rec from index = function
    | [] -> []
    | x :: rest ->
      let y = f index x in
      y :: from (index + 1) rest
  in
  from 0 list

let rev_map (f : 'a -> 'b) (list : 'a list) : 'b list = fold_left (fun ys x -> f x :: ys) [] list

let fold_left_map (f : 'acc -> 'a -> 'acc * 'b) (acc : 'acc) (list : 'a list) : 'acc * 'b list =
  let step (acc, ys) x =
    let acc, y = f acc x in
    (acc, y :: ys)
  in
  let acc, ys = fold_left step (acc, []) list in
  (acc, rev ys)

(* ---- Two lists in step ---- *)

open struct
  (* [caller] is the error message for lists of different lengths. *)
  let rec fold_pairs (caller : string) (f : 'acc -> 'a -> 'b -> 'acc) (acc : 'acc) (xs : 'a list)
      (ys : 'b list) : 'acc =
    match (xs, ys) with
    | x :: xs, y :: ys -> fold_pairs caller f (f acc x y) xs ys
    | [], [] -> acc
    | _ -> invalid_arg caller

  let rec map_pairs (caller : string) (f : 'a -> 'b -> 'c) (xs : 'a list) (ys : 'b list) : 'c list =
    match (xs, ys) with
    | x :: xs, y :: ys ->
      let z = f x y in
      z :: map_pairs caller f xs ys
    | [], [] -> []
    | _ -> invalid_arg caller

  let rec exists_pair (caller : string) (test : 'a -> 'b -> bool) (xs : 'a list) (ys : 'b list) :
      bool =
    match (xs, ys) with
    | x :: xs, y :: ys -> test x y || exists_pair caller test xs ys
    | [], [] -> false
    | _ -> invalid_arg caller
end

let iter2 (f : 'a -> 'b -> unit) (xs : 'a list) (ys : 'b list) : unit =
  fold_pairs "List.iter2" (fun () x y -> f x y) () xs ys

let map2 (f : 'a -> 'b -> 'c) (xs : 'a list) (ys : 'b list) : 'c list =
  map_pairs "List.map2" f xs ys

let rev_map2 (f : 'a -> 'b -> 'c) (xs : 'a list) (ys : 'b list) : 'c list =
  fold_pairs "List.rev_map2" (fun zs x y -> f x y :: zs) [] xs ys

let fold_left2 (f : 'acc -> 'a -> 'b -> 'acc) (acc : 'acc) (xs : 'a list) (ys : 'b list) : 'acc =
  fold_pairs "List.fold_left2" f acc xs ys

let fold_right2 (f : 'a -> 'b -> 'acc -> 'acc) (xs : 'a list) (ys : 'b list) (acc : 'acc) : 'acc =
  let reversed = fold_pairs "List.fold_right2" (fun pairs x y -> (x, y) :: pairs) [] xs ys in
  fold_left (fun acc (x, y) -> f x y acc) acc reversed

let for_all2 (test : 'a -> 'b -> bool) (xs : 'a list) (ys : 'b list) : bool =
  not (exists_pair "List.for_all2" (fun x y -> not (test x y)) xs ys)

let exists2 (test : 'a -> 'b -> bool) (xs : 'a list) (ys : 'b list) : bool =
  exists_pair "List.exists2" test xs ys

let combine (xs : 'a list) (ys : 'b list) : ('a * 'b) list =
  map_pairs "List.combine" (fun x y -> (x, y)) xs ys

let split (pairs : ('a * 'b) list) : 'a list * 'b list = (map fst pairs, map snd pairs)

(* ---- Searching ---- *)

let rec for_all (test : 'a -> bool) (list : 'a list) : bool =
  match list with [] -> true | x :: rest -> test x && for_all test rest

let rec exists (test : 'a -> bool) (list : 'a list) : bool =
  match list with [] -> false | x :: rest -> test x || exists test rest

let rec mem (wanted : 'a) (list : 'a list) : bool =
  match list with [] -> false | x :: rest -> compare x wanted = 0 || mem wanted rest

let memq (wanted : 'a) (list : 'a list) : bool = exists (fun x -> x == wanted) list

let rec find_opt (test : 'a -> bool) (list : 'a list) : 'a option =
  match list with [] -> None | x :: rest -> if test x then Some x else find_opt test rest

let find (test : 'a -> bool) (list : 'a list) : 'a =
  match find_opt test list with Some x -> x | None -> raise Not_found

let find_mapi (f : int -> 'a -> 'b option) (list : 'a list) : 'b option =
  let rec from index = function
    | [] -> None
    | x :: rest -> ( match f index x with None -> from (index + 1) rest | found -> found)
  in
  from 0 list

let find_map (f : 'a -> 'b option) (list : 'a list) : 'b option = find_mapi (fun _ x -> f x) list

let find_index (test : 'a -> bool) (list : 'a list) : int option =
  find_mapi (fun index x -> if test x then Some index else None) list

(* ---- Filtering ---- *)

let rec filter (keep : 'a -> bool) (list : 'a list) : 'a list =
  match list with [] -> [] | x :: rest -> if keep x then x :: filter keep rest else filter keep rest

let find_all (keep : 'a -> bool) (list : 'a list) : 'a list = filter keep list

let filteri (keep : int -> 'a -> bool) (list : 'a list) : 'a list =
  let rec from index = function
    | [] -> []
    | x :: rest -> if keep index x then x :: from (index + 1) rest else from (index + 1) rest
  in
  from 0 list

let rec filter_map (f : 'a -> 'b option) (list : 'a list) : 'b list =
  match list with
  | [] -> []
  | x :: rest -> ( match f x with Some y -> y :: filter_map f rest | None -> filter_map f rest)

let rec take_while (test : 'a -> bool) (list : 'a list) : 'a list =
  match list with x :: rest when test x -> x :: take_while test rest | _ -> []

let rec drop_while (test : 'a -> bool) (list : 'a list) : 'a list =
  match list with x :: rest when test x -> drop_while test rest | _ -> list

let partition (test : 'a -> bool) (list : 'a list) : 'a list * 'a list =
  let place (yes, no) x = if test x then (x :: yes, no) else (yes, x :: no) in
  let yes, no = fold_left place ([], []) list in
  (rev yes, rev no)

let partition_map (f : 'a -> ('b, 'c) Either.t) (list : 'a list) : 'b list * 'c list =
  let place (lefts, rights) x =
    match f x with Either.Left y -> (y :: lefts, rights) | Either.Right y -> (lefts, y :: rights)
  in
  let lefts, rights = fold_left place ([], []) list in
  (rev lefts, rev rights)

(* ---- Association lists ---- *)

let rec assoc_opt (wanted : 'a) (pairs : ('a * 'b) list) : 'b option =
  match pairs with
  | [] -> None
  | (key, value) :: rest -> if compare key wanted = 0 then Some value else assoc_opt wanted rest

let assq_opt (wanted : 'a) (pairs : ('a * 'b) list) : 'b option =
  find_map (fun (key, value) -> if key == wanted then Some value else None) pairs

let assoc (wanted : 'a) (pairs : ('a * 'b) list) : 'b =
  match assoc_opt wanted pairs with Some value -> value | None -> raise Not_found

let assq (wanted : 'a) (pairs : ('a * 'b) list) : 'b =
  snd (find (fun (key, _) -> key == wanted) pairs)

let mem_assoc (wanted : 'a) (pairs : ('a * 'b) list) : bool =
  exists (fun (key, _) -> compare key wanted = 0) pairs

let mem_assq (wanted : 'a) (pairs : ('a * 'b) list) : bool =
  exists (fun (key, _) -> key == wanted) pairs

open struct
  let rec remove_first (test : 'a -> bool) (list : 'a list) : 'a list =
    match list with [] -> [] | x :: rest -> if test x then rest else x :: remove_first test rest
end

let remove_assoc (unwanted : 'a) (pairs : ('a * 'b) list) : ('a * 'b) list =
  remove_first (fun (key, _) -> compare key unwanted = 0) pairs

let remove_assq (unwanted : 'a) (pairs : ('a * 'b) list) : ('a * 'b) list =
  remove_first (fun (key, _) -> key == unwanted) pairs

(* ---- Sorting ---- *)

let stable_sort (order : 'a -> 'a -> int) (list : 'a list) : 'a list =
  Mlc_sort.sort_list order ~unique:false list (length list)

let sort (order : 'a -> 'a -> int) (list : 'a list) : 'a list = stable_sort order list
let fast_sort (order : 'a -> 'a -> int) (list : 'a list) : 'a list = stable_sort order list

let sort_uniq (order : 'a -> 'a -> int) (list : 'a list) : 'a list =
  Mlc_sort.sort_list order ~unique:true list (length list)

let rec merge (order : 'a -> 'a -> int) (xs : 'a list) (ys : 'a list) : 'a list =
  match (xs, ys) with
  | x :: later_xs, y :: later_ys ->
    if order x y <= 0 then x :: merge order later_xs ys else y :: merge order xs later_ys
  | [], rest | rest, [] -> rest

(* ---- Sequences ---- *)

let rec to_seq (list : 'a list) : 'a Seq.t =
 fun () -> match list with [] -> Seq.Nil | x :: rest -> Seq.Cons (x, to_seq rest)

let rec of_seq (seq : 'a Seq.t) : 'a list =
  match seq () with Seq.Nil -> [] | Seq.Cons (x, rest) -> x :: of_seq rest

(* ---- Comparison, last because it hides Stdlib.compare ---- *)

let rec equal (same : 'a -> 'a -> bool) (xs : 'a list) (ys : 'a list) : bool =
  match (xs, ys) with
  | x :: xs, y :: ys -> same x y && equal same xs ys
  | [], [] -> true
  | _ -> false

let rec compare (order : 'a -> 'a -> int) (xs : 'a list) (ys : 'a list) : int =
  match (xs, ys) with
  | x :: xs, y :: ys -> ( match order x y with 0 -> compare order xs ys | sign -> sign)
  | _ -> compare_lengths xs ys
