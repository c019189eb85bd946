(* Mutable arrays of fixed length. *)

type 'a t = 'a array

external length : 'a array -> int = "%array_length"
external get : 'a array -> int -> 'a = "%array_safe_get"
external set : 'a array -> int -> 'a -> unit = "%array_safe_set"
external unsafe_get : 'a array -> int -> 'a = "%array_unsafe_get"
external unsafe_set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
external make : int -> 'a -> 'a array = "%array_make"

(* MinCaml's name for [make]. *)
external create : int -> 'a -> 'a array = "%array_make"

open struct
  external uninitialised : int -> 'a array = "%array_create"
  external finish : 'a array -> 'a array = "%array_finish"
  external unsafe_blit : 'a array -> int -> 'a array -> int -> int -> unit = "%array_blit"

  let unsafe_init (count : int) (f : int -> 'a) : 'a array =
    let array = uninitialised count in
    for index = 0 to count - 1 do
      unsafe_set array index (f index)
    done;
    finish array

  let unsafe_sub (array : 'a array) (start : int) (count : int) : 'a array =
    let part = uninitialised count in
    unsafe_blit array start part 0 count;
    finish part

  (* The first index that passes [test], or [count]. *)
  let first_index (count : int) (test : int -> bool) : int =
    let rec from index = if index >= count || test index then index else from (index + 1) in
    from 0

  let common_length (message : string) (xs : 'a array) (ys : 'b array) : int =
    if length xs = length ys then length xs else invalid_arg message
end

(* ---- Building ---- *)

let create_float (count : int) : float array =
  if count < 0 || count > Sys.max_array_length then invalid_arg "Float.Array.create"
  else make count 0.

let init (count : int) (f : int -> 'a) : 'a array =
  if count < 0 then invalid_arg "Array.init"
  else if count > Sys.max_array_length then invalid_arg "Array.make"
  else unsafe_init count f

let make_matrix (rows : int) (columns : int) (x : 'a) : 'a array array =
  if columns < 0 then invalid_arg "Array.make_matrix"
  else if rows < 0 then invalid_arg "Array.make"
  else init rows (fun _ -> make columns x)

let init_matrix (rows : int) (columns : int) (f : int -> int -> 'a) : 'a array array =
  if columns < 0 then invalid_arg "Array.init_matrix"
  else if rows < 0 then invalid_arg "Array.make"
  else init rows (fun row -> init columns (fun column -> f row column))

let copy (array : 'a array) : 'a array = unsafe_sub array 0 (length array)

let sub (array : 'a array) (start : int) (count : int) : 'a array =
  if Mlc_slice.fits start count (length array) then unsafe_sub array start count
  else invalid_arg "Array.sub"

let append (front : 'a array) (back : 'a array) : 'a array =
  let whole = uninitialised (length front + length back) in
  unsafe_blit front 0 whole 0 (length front);
  unsafe_blit back 0 whole (length front) (length back);
  finish whole

let concat (parts : 'a array list) : 'a array =
  let whole = uninitialised (List.fold_left (fun total part -> total + length part) 0 parts) in
  let place start part =
    unsafe_blit part 0 whole start (length part);
    start + length part
  in
  ignore (List.fold_left place 0 parts);
  finish whole

let fill (array : 'a array) (start : int) (count : int) (x : 'a) : unit =
  if not (Mlc_slice.fits start count (length array)) then invalid_arg "Array.fill";
  for index = start to start + count - 1 do
    unsafe_set array index x
  done

let blit (source : 'a array) (from : int) (target : 'a array) (start : int) (count : int) : unit =
  if Mlc_slice.fits from count (length source) && Mlc_slice.fits start count (length target) then
    unsafe_blit source from target start count
  else invalid_arg "Array.blit"

(* ---- Traversals ---- *)

let iteri (f : int -> 'a -> unit) (array : 'a array) : unit =
  for index = 0 to length array - 1 do
    f index (unsafe_get array index)
  done

let iter (f : 'a -> unit) (array : 'a array) : unit =
  for index = 0 to length array - 1 do
    f (unsafe_get array index)
  done

let mapi (f : int -> 'a -> 'b) (array : 'a array) : 'b array =
  unsafe_init (length array) (fun index -> f index (unsafe_get array index))

let map (f : 'a -> 'b) (array : 'a array) : 'b array =
  unsafe_init (length array) (fun index -> f (unsafe_get array index))

let mapi_inplace (f : int -> 'a -> 'a) (array : 'a array) : unit =
  iteri (fun index x -> unsafe_set array index (f index x)) array

let map_inplace (f : 'a -> 'a) (array : 'a array) : unit = mapi_inplace (fun _ x -> f x) array

let fold_left (f : 'acc -> 'a -> 'acc) (init : 'acc) (array : 'a array) : 'acc =
  let acc = ref init in
  for index = 0 to length array - 1 do
    acc := f !acc (unsafe_get array index)
  done;
  !acc

let fold_right (f : 'a -> 'acc -> 'acc) (array : 'a array) (init : 'acc) : 'acc =
  let acc = ref init in
  for index = length array - 1 downto 0 do
    acc := f (unsafe_get array index) !acc
  done;
  !acc

let fold_left_map (f : 'acc -> 'a -> 'acc * 'b) (init : 'acc) (array : 'a array) : 'acc * 'b array =
  let acc = ref init in
  let step x =
    let next, y = f !acc x in
    acc := next;
    y
  in
  let mapped = map step array in
  (!acc, mapped)

(* ---- Two arrays in step ---- *)

let iter2 (f : 'a -> 'b -> unit) (xs : 'a array) (ys : 'b array) : unit =
  for index = 0 to common_length "Array.iter2: arrays must have the same length" xs ys - 1 do
    f (unsafe_get xs index) (unsafe_get ys index)
  done

let map2 (f : 'a -> 'b -> 'c) (xs : 'a array) (ys : 'b array) : 'c array =
  let count = common_length "Array.map2: arrays must have the same length" xs ys in
  unsafe_init count (fun index -> f (unsafe_get xs index) (unsafe_get ys index))

let for_all2 (test : 'a -> 'b -> bool) (xs : 'a array) (ys : 'b array) : bool =
  let count = common_length "Array.for_all2" xs ys in
  first_index count (fun index -> not (test (unsafe_get xs index) (unsafe_get ys index))) = count

let exists2 (test : 'a -> 'b -> bool) (xs : 'a array) (ys : 'b array) : bool =
  let count = common_length "Array.exists2" xs ys in
  first_index count (fun index -> test (unsafe_get xs index) (unsafe_get ys index)) < count

let combine (xs : 'a array) (ys : 'b array) : ('a * 'b) array =
  let count = common_length "Array.combine" xs ys in
  unsafe_init count (fun index -> (unsafe_get xs index, unsafe_get ys index))

let split (pairs : ('a * 'b) array) : 'a array * 'b array = (map fst pairs, map snd pairs)

(* ---- Searching ---- *)

let exists (test : 'a -> bool) (array : 'a array) : bool =
  first_index (length array) (fun index -> test (unsafe_get array index)) < length array

let for_all (test : 'a -> bool) (array : 'a array) : bool =
  not (exists (fun x -> not (test x)) array)

let mem (wanted : 'a) (array : 'a array) : bool = exists (fun x -> compare x wanted = 0) array
let memq (wanted : 'a) (array : 'a array) : bool = exists (fun x -> x == wanted) array

let find_mapi (f : int -> 'a -> 'b option) (array : 'a array) : 'b option =
  let rec from index =
    if index >= length array then None
    else match f index (unsafe_get array index) with None -> from (index + 1) | found -> found
  in
  from 0

let find_map (f : 'a -> 'b option) (array : 'a array) : 'b option = find_mapi (fun _ x -> f x) array

let find_opt (test : 'a -> bool) (array : 'a array) : 'a option =
  find_mapi (fun _ x -> if test x then Some x else None) array

let find_index (test : 'a -> bool) (array : 'a array) : int option =
  find_mapi (fun index x -> if test x then Some index else None) array

(* ---- Reordering ---- *)

let sort (order : 'a -> 'a -> int) (array : 'a array) : unit = Mlc_sort.heap_sort order array

let stable_sort (order : 'a -> 'a -> int) (array : 'a array) : unit =
  Mlc_sort.merge_sort order (copy array) array 0 (length array)

let fast_sort (order : 'a -> 'a -> int) (array : 'a array) : unit = stable_sort order array

let shuffle ~(rand : int -> int) (array : 'a array) : unit =
  for last = length array - 1 downto 1 do
    let chosen = rand (last + 1) in
    if chosen < 0 || chosen > last then
      invalid_arg
        ("Array.shuffle: 'rand " ^ string_of_int (last + 1) ^ "' returned " ^ string_of_int chosen
       ^ ", out of expected range [0; " ^ string_of_int last ^ "]");
    let x = unsafe_get array last in
    unsafe_set array last (unsafe_get array chosen);
    unsafe_set array chosen x
  done

(* ---- Conversions ---- *)

let to_list (array : 'a array) : 'a list = List.init (length array) (fun i -> unsafe_get array i)

let of_list (list : 'a list) : 'a array =
  let array = uninitialised (List.length list) in
  List.iteri (fun index x -> unsafe_set array index x) list;
  finish array

let to_seq (array : 'a array) : 'a Seq.t =
  Seq.init (length array) (fun index -> unsafe_get array index)

let to_seqi (array : 'a array) : (int * 'a) Seq.t =
  Seq.init (length array) (fun index -> (index, unsafe_get array index))

let of_seq (seq : 'a Seq.t) : 'a array = of_list (List.of_seq seq)

module Floatarray = struct
  let create (count : int) : floatarray = create_float count

  external length : floatarray -> int = "%array_length"
  external get : floatarray -> int -> float = "%array_safe_get"
  external set : floatarray -> int -> float -> unit = "%array_safe_set"
  external unsafe_get : floatarray -> int -> float = "%array_unsafe_get"
  external unsafe_set : floatarray -> int -> float -> unit = "%array_unsafe_set"
end
