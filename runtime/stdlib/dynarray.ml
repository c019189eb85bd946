(* Arrays that grow and shrink at the end. *)

module Mlc_representation = struct
  (* The elements of [store] from [used] on are vacancies. *)
  type 'a t = { mutable used : int; mutable store : 'a array } [@@abstract]
end

open Mlc_representation

type 'a t = 'a Mlc_representation.t

open struct
  let fail (caller : string) (problem : string) : 'a =
    invalid_arg ("Dynarray." ^ caller ^ ": " ^ problem)

  let check_size (caller : string) (what : string) (size : int) : unit =
    if size < 0 then fail caller ("negative " ^ what ^ " " ^ string_of_int size ^ " requested")

  let[@inline never] out_of_bounds (caller : string) (index : int) (used : int) : 'a =
    let range = if used = 0 then "empty dynarray" else "0.." ^ string_of_int (used - 1) in
    fail caller ("index " ^ string_of_int index ^ " out of bounds (" ^ range ^ ")")

  let[@inline never] length_changed (caller : string) (before : int) (after : int) : unit =
    fail caller
      ("a length change from " ^ string_of_int before ^ " to " ^ string_of_int after
     ^ " occurred during iteration")

  let check_length (caller : string) (array : 'a t) (expected : int) : unit =
    if array.used <> expected then length_changed caller expected array.used

  let owning (store : 'a array) : 'a t = { used = Array.length store; store }

  (* The index is below [used]. *)
  let[@inline] element (array : 'a t) (index : int) : 'a =
    let x = Mlc_racy.get array.store index in
    Mlc_racy.require_element x;
    x

  let reallocate (array : 'a t) (capacity : int) : unit =
    let store = Mlc_slice.make_room capacity (Mlc_racy.vacancy ()) in
    array.used <- min array.used capacity;
    Array.blit array.store 0 store 0 array.used;
    array.store <- store

  (* An element met during a traversal whose callback may have shortened the array. *)
  let surviving (array : 'a t) (index : int) ~(of_length : int) : 'a =
    if index < array.used then element array index
    else
      invalid_arg
        ("Invalid dynarray (unsynchronized concurrent length change): missing element at position "
       ^ string_of_int index ^ " < length " ^ string_of_int of_length)

  (* Visits the elements until [f] has a result, and insists that the length stays the same. *)
  let scan (caller : string) (f : int -> 'a -> 'b option) (array : 'a t) : 'b option =
    let count = array.used in
    let rec from index =
      if index = count then None
      else
        match f index (surviving array index ~of_length:count) with
        | None -> from (index + 1)
        | found -> found
    in
    let result = from 0 in
    check_length caller array count;
    result

  let visit (caller : string) (f : int -> 'a -> unit) (array : 'a t) : unit =
    let step index x : unit option =
      f index x;
      None
    in
    ignore (scan caller step array)

  let any (caller : string) (test : 'a -> bool) (array : 'a t) : bool =
    Option.is_some (scan caller (fun _ x -> if test x then Some () else None) array)

  let transform (caller : string) (f : int -> 'a -> 'b) (array : 'a t) : 'b t =
    let count = array.used in
    let store = Array.init count (fun index -> f index (surviving array index ~of_length:count)) in
    check_length caller array count;
    owning store
end

(* ---- Building and reading ---- *)

let create () : 'a t = owning [||]

let make (count : int) (x : 'a) : 'a t =
  check_size "make" "length" count;
  owning (Array.make count x)

let init (count : int) (f : int -> 'a) : 'a t =
  check_size "init" "length" count;
  owning (Array.init count f)

let length (array : 'a t) : int = array.used
let is_empty (array : 'a t) : bool = array.used = 0

let get (array : 'a t) (index : int) : 'a =
  let x = array.store.(index) in
  if index >= array.used then out_of_bounds "get" index array.used
  else (Mlc_racy.require_element x; x)

let set (array : 'a t) (index : int) (x : 'a) : unit =
  if index >= array.used then out_of_bounds "set" index array.used else array.store.(index) <- x

let find_last (array : 'a t) : 'a option =
  if array.used = 0 then None else Some (element array (array.used - 1))

let get_last (array : 'a t) : 'a =
  match find_last array with Some x -> x | None -> fail "get_last" "empty array"

(* ---- Capacity ---- *)

let capacity (array : 'a t) : int = Array.length array.store

let ensure_capacity (array : 'a t) (wanted : int) : unit =
  check_size "ensure_capacity" "capacity" wanted;
  let current = capacity array in
  if wanted > Sys.max_array_length then
    fail "ensure_capacity"
      ("cannot grow to requested length " ^ string_of_int wanted ^ " (max_array_length is "
      ^ string_of_int Sys.max_array_length ^ ")")
  else if wanted > current then
    let grown = if current <= 512 then 2 * current else current + (current / 2) in
    reallocate array (max wanted (max 8 grown))

let ensure_extra_capacity (array : 'a t) (extra : int) : unit =
  ensure_capacity array (array.used + extra)

let set_capacity (array : 'a t) (wanted : int) : unit =
  check_size "set_capacity" "capacity" wanted;
  if wanted <> capacity array then reallocate array wanted

let fit_capacity (array : 'a t) : unit = set_capacity array array.used
let reset (array : 'a t) : unit = set_capacity array 0

(* ---- Adding ---- *)

let add_last (array : 'a t) (x : 'a) : unit =
  let index = array.used in
  if index = capacity array then ensure_extra_capacity array 1;
  Mlc_racy.set array.store index x;
  array.used <- index + 1

open struct
  let write (array : 'a t) (start : int) (source : 'a array) (from : int) (count : int) : unit =
    ensure_capacity array (start + count);
    Array.blit source from array.store start count;
    array.used <- max array.used (start + count)
end

let append_array (array : 'a t) (extra : 'a array) : unit =
  write array array.used extra 0 (Array.length extra)

let append (array : 'a t) (extra : 'a t) : unit =
  let count = extra.used in
  write array array.used extra.store 0 count;
  check_length "append" extra count

let append_iter (array : 'a t) (iter : ('a -> unit) -> 'x -> unit) (source : 'x) : unit =
  iter (fun x -> add_last array x) source

let append_list (array : 'a t) (list : 'a list) : unit = append_iter array List.iter list
let append_seq (array : 'a t) (seq : 'a Seq.t) : unit = append_iter array Seq.iter seq

let blit ~(src : 'a t) ~(src_pos : int) ~(dst : 'a t) ~(dst_pos : int) ~(len : int) : unit =
  let bad_region side start array =
    fail "blit"
      ("invalid " ^ side ^ " region (" ^ string_of_int start ^ ".." ^ string_of_int (start + len)
     ^ ") in " ^ side ^ " dynarray of length " ^ string_of_int array.used)
  in
  if len < 0 then fail "blit" ("invalid blit length (" ^ string_of_int len ^ ")")
  else if not (Mlc_slice.fits src_pos len src.used) then bad_region "source" src_pos src
  else if dst_pos < 0 || dst_pos > dst.used then bad_region "target" dst_pos dst
  else write dst dst_pos src.store src_pos len

(* ---- Removing ---- *)

let pop_last_opt (array : 'a t) : 'a option =
  let last = find_last array in
  let index = array.used - 1 in
  if index >= 0 then (
    array.used <- index;
    Mlc_racy.set array.store index (Mlc_racy.vacancy ()));
  last

let pop_last (array : 'a t) : 'a =
  match pop_last_opt array with Some x -> x | None -> raise Not_found

let remove_last (array : 'a t) : unit = ignore (pop_last_opt array)

let truncate (array : 'a t) (count : int) : unit =
  check_size "truncate" "length" count;
  if count < array.used then (
    Array.fill array.store count (array.used - count) (Mlc_racy.vacancy ());
    array.used <- count)

let clear (array : 'a t) : unit = truncate array 0

(* ---- Traversals ---- *)

let iter (f : 'a -> unit) (array : 'a t) : unit = visit "iter" (fun _ x -> f x) array
let iteri (f : int -> 'a -> unit) (array : 'a t) : unit = visit "iteri" f array
let map (f : 'a -> 'b) (array : 'a t) : 'b t = transform "map" (fun _ x -> f x) array
let mapi (f : int -> 'a -> 'b) (array : 'a t) : 'b t = transform "mapi" f array

let fold_left (f : 'acc -> 'a -> 'acc) (init : 'acc) (array : 'a t) : 'acc =
  let count = array.used and acc = ref init in
  for index = 0 to count - 1 do
    acc := f !acc (surviving array index ~of_length:count)
  done;
  check_length "fold_left" array count;
  !acc

let fold_right (f : 'a -> 'acc -> 'acc) (array : 'a t) (init : 'acc) : 'acc =
  let count = array.used and acc = ref init in
  for index = count - 1 downto 0 do
    acc := f (surviving array index ~of_length:count) !acc
  done;
  check_length "fold_right" array count;
  !acc

let filter (keep : 'a -> bool) (array : 'a t) : 'a t =
  let kept = create () in
  visit "filter" (fun _ x -> if keep x then add_last kept x) array;
  kept

let filter_map (f : 'a -> 'b option) (array : 'a t) : 'b t =
  let kept = create () in
  visit "filter_map" (fun _ x -> Option.iter (fun y -> add_last kept y) (f x)) array;
  kept

(* ---- Searching ---- *)

let exists (test : 'a -> bool) (array : 'a t) : bool = any "exists" test array

let for_all (test : 'a -> bool) (array : 'a t) : bool =
  not (any "for_all" (fun x -> not (test x)) array)

let mem (wanted : 'a) (array : 'a t) : bool = any "mem" (fun x -> compare x wanted = 0) array
let memq (wanted : 'a) (array : 'a t) : bool = any "memq" (fun x -> x == wanted) array

let find_opt (test : 'a -> bool) (array : 'a t) : 'a option =
  scan "find_opt" (fun _ x -> if test x then Some x else None) array

let find_index (test : 'a -> bool) (array : 'a t) : int option =
  scan "find_index" (fun index x -> if test x then Some index else None) array

let find_map (f : 'a -> 'b option) (array : 'a t) : 'b option =
  scan "find_map" (fun _ x -> f x) array

let find_mapi (f : int -> 'a -> 'b option) (array : 'a t) : 'b option = scan "find_mapi" f array

open struct
  let compare_as (caller : string) (order : 'a -> 'a -> int) (a : 'a t) (b : 'a t) : int =
    let count = b.used in
    let difference index x =
      match order x (surviving b index ~of_length:count) with 0 -> None | sign -> Some sign
    in
    if a.used <> count then a.used - count
    else
      let sign = Option.value (scan caller difference a) ~default:0 in
      check_length caller b count;
      sign
end

let compare (order : 'a -> 'a -> int) (a : 'a t) (b : 'a t) : int = compare_as "compare" order a b

let equal (same : 'a -> 'a -> bool) (a : 'a t) (b : 'a t) : bool =
  compare_as "equal" (fun x y -> if same x y then 0 else 1) a b = 0

(* ---- Conversions ---- *)

let of_array (source : 'a array) : 'a t = owning (Array.copy source)

let to_array (array : 'a t) : 'a array =
  let elements = Array.sub array.store 0 array.used in
  if Mlc_shared.has_threads () then Array.iter (fun x -> Mlc_racy.require_element x) elements;
  elements

let copy (array : 'a t) : 'a t = owning (to_array array)
let of_list (list : 'a list) : 'a t = owning (Array.of_list list)
let to_list (array : 'a t) : 'a list = fold_right (fun x list -> x :: list) array []

let of_seq (seq : 'a Seq.t) : 'a t =
  let array = create () in
  append_seq array seq;
  array

open struct
  (* The elements from [first] on, by steps of [step]; [check] runs before each. *)
  let walk (array : 'a t) ~(first : int) ~(step : int) ~(check : unit -> unit) : 'a Seq.t =
    let next index =
      check ();
      let index = if step < 0 then min index (array.used - 1) else index in
      if index < 0 || index >= array.used then None else Some (get array index, index + step)
    in
    Seq.unfold next first
end

let to_seq (array : 'a t) : 'a Seq.t =
  let count = array.used in
  walk array ~first:0 ~step:1 ~check:(fun () -> check_length "to_seq" array count)

let to_seq_rev (array : 'a t) : 'a Seq.t =
  let count = array.used in
  walk array ~first:(count - 1) ~step:(-1) ~check:(fun () -> check_length "to_seq_rev" array count)

let to_seq_reentrant (array : 'a t) : 'a Seq.t = walk array ~first:0 ~step:1 ~check:ignore

let to_seq_rev_reentrant (array : 'a t) : 'a Seq.t =
  walk array ~first:(array.used - 1) ~step:(-1) ~check:ignore
