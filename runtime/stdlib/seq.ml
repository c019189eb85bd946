(* Sequences computed on demand. A producer names its next step as a local function of the state,
   so that a known callback is specialised into it. *)

type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

(* ---- Consumers ---- *)

let uncons (seq : 'a t) : ('a * 'a t) option =
  match seq () with Nil -> None | Cons (x, rest) -> Some (x, rest)

let is_empty (seq : 'a t) : bool = match seq () with Nil -> true | Cons _ -> false

let rec fold_left (f : 'acc -> 'a -> 'acc) (acc : 'acc) (seq : 'a t) : 'acc =
  match seq () with Nil -> acc | Cons (x, rest) -> fold_left f (f acc x) rest

let fold_lefti (f : 'acc -> int -> 'a -> 'acc) (acc : 'acc) (seq : 'a t) : 'acc =
  fst (fold_left (fun (acc, index) x -> (f acc index x, index + 1)) (acc, 0) seq)

let length (seq : 'a t) : int = fold_left (fun count _ -> count + 1) 0 seq
let iter (f : 'a -> unit) (seq : 'a t) : unit = fold_left (fun () x -> f x) () seq
let iteri (f : int -> 'a -> unit) (seq : 'a t) : unit = fold_lefti (fun () i x -> f i x) () seq

let rec exists (test : 'a -> bool) (seq : 'a t) : bool =
  match seq () with Nil -> false | Cons (x, rest) -> test x || exists test rest

let for_all (test : 'a -> bool) (seq : 'a t) : bool = not (exists (fun x -> not (test x)) seq)

let find_mapi (f : int -> 'a -> 'b option) (seq : 'a t) : 'b option =
  let rec from index seq =
    match seq () with
    | Nil -> None
    | Cons (x, rest) -> ( match f index x with None -> from (index + 1) rest | found -> found)
  in
  from 0 seq

let find_map (f : 'a -> 'b option) (seq : 'a t) : 'b option = find_mapi (fun _ x -> f x) seq

let find (test : 'a -> bool) (seq : 'a t) : 'a option =
  find_mapi (fun _ x -> if test x then Some x else None) seq

let find_index (test : 'a -> bool) (seq : 'a t) : int option =
  find_mapi (fun index x -> if test x then Some index else None) seq

(* ---- Producers ---- *)

let empty : 'a t = fun () -> Nil
let cons (x : 'a) (rest : 'a t) : 'a t = fun () -> Cons (x, rest)
let return (x : 'a) : 'a t = cons x empty

let init (count : int) (f : int -> 'a) : 'a t =
  let rec from index =
    if index < count then Cons (f index, fun () -> from (index + 1)) else Nil
  in
  if count < 0 then invalid_arg "Seq.init" else fun () -> from 0

let unfold (step : 'b -> ('a * 'b) option) (state : 'b) : 'a t =
  let rec from state =
    match step state with None -> Nil | Some (x, state) -> Cons (x, fun () -> from state)
  in
  fun () -> from state

let rec ints (first : int) : int t = fun () -> Cons (first, ints (first + 1))

let forever (f : unit -> 'a) : 'a t =
  let rec next () = Cons (f (), next) in
  next

let repeat (x : 'a) : 'a t = forever (fun () -> x)

let iterate (f : 'a -> 'a) (first : 'a) : 'a t =
  let rec from x = Cons (x, fun () -> from (f x)) in
  fun () -> from first

let of_dispenser (dispense : unit -> 'a option) : 'a t =
  let rec next () = match dispense () with None -> Nil | Some x -> Cons (x, next) in
  next

let to_dispenser (seq : 'a t) : unit -> 'a option =
  let remaining = ref seq in
  fun () ->
    match !remaining () with
    | Nil -> None
    | Cons (x, rest) ->
      remaining := rest;
      Some x

(* ---- Transformers ---- *)

let map (f : 'a -> 'b) (seq : 'a t) : 'b t =
  let rec from seq =
    match seq () with Nil -> Nil | Cons (x, rest) -> Cons (f x, fun () -> from rest)
  in
  fun () -> from seq

let mapi (f : int -> 'a -> 'b) (seq : 'a t) : 'b t =
  let rec from index seq =
    match seq () with
    | Nil -> Nil
    | Cons (x, rest) -> Cons (f index x, fun () -> from (index + 1) rest)
  in
  fun () -> from 0 seq

let filter (keep : 'a -> bool) (seq : 'a t) : 'a t =
  let rec from seq =
    match seq () with
    | Nil -> Nil
    | Cons (x, rest) -> if keep x then Cons (x, fun () -> from rest) else from rest
  in
  fun () -> from seq

let filter_map (f : 'a -> 'b option) (seq : 'a t) : 'b t =
  let rec from seq =
    match seq () with
    | Nil -> Nil
    | Cons (x, rest) -> (
      match f x with Some y -> Cons (y, fun () -> from rest) | None -> from rest)
  in
  fun () -> from seq

let scan (f : 'b -> 'a -> 'b) (init : 'b) (seq : 'a t) : 'b t =
  let rec from acc seq =
    Cons (acc, fun () -> match seq () with Nil -> Nil | Cons (x, rest) -> from (f acc x) rest)
  in
  fun () -> from init seq

let take (count : int) (seq : 'a t) : 'a t =
  let rec from count seq =
    match if count = 0 then Nil else seq () with
    | Nil -> Nil
    | Cons (x, rest) -> Cons (x, fun () -> from (count - 1) rest)
  in
  if count < 0 then invalid_arg "Seq.take" else fun () -> from count seq

let drop (count : int) (seq : 'a t) : 'a t =
  let rec skip count seq =
    match seq () with Cons (_, rest) when count > 0 -> skip (count - 1) rest | node -> node
  in
  if count < 0 then invalid_arg "Seq.drop" else if count = 0 then seq else fun () -> skip count seq

let take_while (test : 'a -> bool) (seq : 'a t) : 'a t =
  let rec from seq =
    match seq () with Cons (x, rest) when test x -> Cons (x, fun () -> from rest) | _ -> Nil
  in
  fun () -> from seq

let drop_while (test : 'a -> bool) (seq : 'a t) : 'a t =
  let rec skip seq = match seq () with Cons (x, rest) when test x -> skip rest | node -> node in
  fun () -> skip seq

let rec group (same : 'a -> 'a -> bool) (seq : 'a t) : 'a t t =
 fun () ->
  match seq () with
  | Nil -> Nil
  | Cons (x, rest) ->
    Cons (cons x (take_while (same x) rest), group same (drop_while (same x) rest))

exception Forced_twice

open struct
  (* Passes each suspension of a sequence through [wrap]. *)
  let rec wrap_each (wrap : 'a t -> 'a t) (seq : 'a t) : 'a t =
    wrap (fun () -> match seq () with Nil -> Nil | Cons (x, rest) -> Cons (x, wrap_each wrap rest))
end

let memoize (seq : 'a t) : 'a t =
  let remember force =
    let node = lazy (force ()) in
    fun () -> Lazy.force node
  in
  wrap_each remember seq

let once (seq : 'a t) : 'a t =
  let guard force =
    let pending = Atomic.make force in
    fun () -> Atomic.exchange pending (fun () -> raise Forced_twice) ()
  in
  wrap_each guard seq

(* ---- Sequences one after another ---- *)

let rec append (front : 'a t) (back : 'a t) : 'a t =
 fun () -> match front () with Nil -> back () | Cons (x, rest) -> Cons (x, append rest back)

let flat_map (f : 'a -> 'b t) (seq : 'a t) : 'b t =
  let rec from inner outer =
    match inner () with
    | Cons (y, inner) -> Cons (y, fun () -> from inner outer)
    | Nil -> ( match outer () with Nil -> Nil | Cons (x, outer) -> from (f x) outer)
  in
  fun () -> from empty seq

let concat_map (f : 'a -> 'b t) (seq : 'a t) : 'b t = flat_map f seq
let concat (seqs : 'a t t) : 'a t = flat_map (fun seq -> seq) seqs

let cycle (seq : 'a t) : 'a t =
  let rec again () = append seq again () in
  fun () -> match seq () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

(* ---- Sequences side by side ---- *)

let map2 (f : 'a -> 'b -> 'c) (xs : 'a t) (ys : 'b t) : 'c t =
  let rec from xs ys =
    match xs () with
    | Nil -> Nil
    | Cons (x, xs) -> (
      match ys () with Nil -> Nil | Cons (y, ys) -> Cons (f x y, fun () -> from xs ys))
  in
  fun () -> from xs ys

let zip (xs : 'a t) (ys : 'b t) : ('a * 'b) t = map2 (fun x y -> (x, y)) xs ys

let fold_left2 (f : 'acc -> 'a -> 'b -> 'acc) (acc : 'acc) (xs : 'a t) (ys : 'b t) : 'acc =
  fold_left (fun acc (x, y) -> f acc x y) acc (zip xs ys)

let iter2 (f : 'a -> 'b -> unit) (xs : 'a t) (ys : 'b t) : unit = iter ignore (map2 f xs ys)

let for_all2 (test : 'a -> 'b -> bool) (xs : 'a t) (ys : 'b t) : bool =
  not (exists not (map2 test xs ys))

let exists2 (test : 'a -> 'b -> bool) (xs : 'a t) (ys : 'b t) : bool =
  exists (fun passed -> passed) (map2 test xs ys)

let rec compare (order : 'a -> 'b -> int) (xs : 'a t) (ys : 'b t) : int =
  match (xs (), ys ()) with
  | Cons (x, xs), Cons (y, ys) -> ( match order x y with 0 -> compare order xs ys | sign -> sign)
  | Nil, Nil -> 0
  | Nil, Cons _ -> -1
  | Cons _, Nil -> 1

let equal (same : 'a -> 'b -> bool) (xs : 'a t) (ys : 'b t) : bool =
  compare (fun x y -> if same x y then 0 else 1) xs ys = 0

let rec interleave (xs : 'a t) (ys : 'a t) : 'a t =
 fun () -> match xs () with Nil -> ys () | Cons (x, xs) -> Cons (x, interleave ys xs)

let sorted_merge (order : 'a -> 'a -> int) (xs : 'a t) (ys : 'a t) : 'a t =
  let rec merge left right =
    match (left, right) with
    | Nil, rest | rest, Nil -> rest
    | Cons (x, xs), Cons (y, ys) ->
      if order x y <= 0 then Cons (x, fun () -> merge (xs ()) right)
      else Cons (y, fun () -> merge left (ys ()))
  in
  fun () ->
    let left = xs () in
    merge left (ys ())

let unzip (pairs : ('a * 'b) t) : 'a t * 'b t = (map fst pairs, map snd pairs)
let split (pairs : ('a * 'b) t) : 'a t * 'b t = unzip pairs

let partition (test : 'a -> bool) (seq : 'a t) : 'a t * 'a t =
  (filter test seq, filter (fun x -> not (test x)) seq)

let partition_map (f : 'a -> ('b, 'c) Either.t) (seq : 'a t) : 'b t * 'c t =
  ( filter_map (fun x -> Either.find_left (f x)) seq,
    filter_map (fun x -> Either.find_right (f x)) seq )

open struct
  (* The first element of each row that has one, and what follows it. *)
  let heads_and_tails (rows : 'a t t) : 'a t * 'a t t = unzip (filter_map uncons rows)
end

let rec transpose (rows : 'a t t) : 'a t t =
 fun () ->
  let heads, tails = heads_and_tails rows in
  if is_empty heads && is_empty tails then Nil else Cons (heads, transpose tails)

(* Walks the antidiagonals of the table of results, so either sequence may be infinite. *)
let map_product (f : 'a -> 'b -> 'c) (xs : 'a t) (ys : 'b t) : 'c t =
  let rec diagonals started waiting () =
    match waiting () with
    | Nil -> transpose started ()
    | Cons (row, waiting) -> (
      let heads, tails = heads_and_tails started in
      match row () with
      | Nil -> Cons (heads, diagonals tails waiting)
      | Cons (z, row) -> Cons (cons z heads, diagonals (cons row tails) waiting))
  in
  concat (diagonals empty (map (fun x -> map (fun y -> f x y) ys) xs))

let product (xs : 'a t) (ys : 'b t) : ('a * 'b) t = map_product (fun x y -> (x, y)) xs ys
