(* Mutable byte strings. String is a thin layer over this module, so error messages name both. *)

type t = bytes

external length : bytes -> int = "%array_length"
external get : bytes -> int -> char = "%array_safe_get"
external set : bytes -> int -> char -> unit = "%array_safe_set"
external unsafe_get : bytes -> int -> char = "%array_unsafe_get"
external unsafe_set : bytes -> int -> char -> unit = "%array_unsafe_set"
external unsafe_blit : bytes -> int -> bytes -> int -> int -> unit = "%array_blit"
external unsafe_to_string : bytes -> string = "%identity"
external unsafe_of_string : string -> bytes = "%identity"

open struct
  external uninitialised : int -> bytes = "%array_create"
  external fill_bytes : bytes -> int -> int -> char -> unit = "mlc_bytes_fill"

  (* The first index of a byte at or after a start, or -1. *)
  external search : bytes -> int -> char -> int = "mlc_bytes_index" [@@reads]

  let rec search_back (text : bytes) (index : int) (wanted : char) : int =
    if index < 0 || unsafe_get text index = wanted then index
    else search_back text (index - 1) wanted

  let unsafe_sub (text : bytes) (start : int) (count : int) : bytes =
    let part = uninitialised count in
    unsafe_blit text start part 0 count;
    part

  let unsafe_init (count : int) (f : int -> char) : bytes =
    let text = uninitialised count in
    for index = 0 to count - 1 do
      unsafe_set text index (f index)
    done;
    text

  let checked_length (count : int) : int =
    if count < 0 || count > Sys.max_string_length then invalid_arg "Bytes.create" else count
end

(* ---- Building ---- *)

let create (count : int) : bytes = uninitialised (checked_length count)
let init (count : int) (f : int -> char) : bytes = unsafe_init (checked_length count) f

let make (count : int) (c : char) : bytes =
  let text = create count in
  if count = 1 then unsafe_set text 0 c else fill_bytes text 0 count c;
  text

let empty : bytes = unsafe_of_string ""
let copy (text : bytes) : bytes = unsafe_sub text 0 (length text)
let of_string (text : string) : bytes = copy (unsafe_of_string text)
let to_string (text : bytes) : string = unsafe_to_string (copy text)

let sub (text : bytes) (start : int) (count : int) : bytes =
  if Mlc_slice.fits start count (length text) then unsafe_sub text start count
  else invalid_arg "String.sub / Bytes.sub"

let sub_string (text : bytes) (start : int) (count : int) : string =
  unsafe_to_string (sub text start count)

let unsafe_fill (text : bytes) (start : int) (count : int) (c : char) : unit =
  if count > 0 then fill_bytes text start count c

let fill (text : bytes) (start : int) (count : int) (c : char) : unit =
  if Mlc_slice.fits start count (length text) then unsafe_fill text start count c
  else invalid_arg "String.fill / Bytes.fill"

open struct
  let checked_blit (caller : string) (source : bytes) (from : int) (target : bytes) (start : int)
      (count : int) : unit =
    if Mlc_slice.fits from count (length source) && Mlc_slice.fits start count (length target) then
      unsafe_blit source from target start count
    else invalid_arg caller
end

let blit (source : bytes) (from : int) (target : bytes) (start : int) (count : int) : unit =
  checked_blit "Bytes.blit" source from target start count

let blit_string (source : string) (from : int) (target : bytes) (start : int) (count : int) : unit =
  checked_blit "String.blit / Bytes.blit_string" (unsafe_of_string source) from target start count

let unsafe_blit_string (source : string) (from : int) (target : bytes) (start : int) (count : int) :
    unit =
  unsafe_blit (unsafe_of_string source) from target start count

let extend (text : bytes) (before : int) (after : int) : bytes =
  let add a b =
    let sum = a + b in
    if (a lxor sum) land (b lxor sum) < 0 then invalid_arg "Bytes.extend" else sum
  in
  let extended = create (add (add (length text) before) after) in
  let from = max 0 (-before) and start = max 0 before in
  let count = min (length text - from) (length extended - start) in
  if count > 0 then unsafe_blit text from extended start count;
  extended

let cat (front : bytes) (back : bytes) : bytes =
  unsafe_of_string (unsafe_to_string front ^ unsafe_to_string back)

let concat (separator : bytes) (parts : bytes list) : bytes =
  match parts with
  | [] -> empty
  | first :: others ->
    let measure total part = total + length separator + length part in
    let whole = create (List.fold_left measure (length first) others) in
    let place start part =
      unsafe_blit part 0 whole start (length part);
      start + length part
    in
    let place_next start part = place (place start separator) part in
    ignore (List.fold_left place_next (place 0 first) others);
    whole

(* ---- Traversals ---- *)

let iteri (f : int -> char -> unit) (text : bytes) : unit =
  for index = 0 to length text - 1 do
    f index (unsafe_get text index)
  done

let iter (f : char -> unit) (text : bytes) : unit = iteri (fun _ c -> f c) text

let mapi (f : int -> char -> char) (text : bytes) : bytes =
  unsafe_init (length text) (fun index -> f index (unsafe_get text index))

let map (f : char -> char) (text : bytes) : bytes = mapi (fun _ c -> f c) text

let fold_left (f : 'acc -> char -> 'acc) (init : 'acc) (text : bytes) : 'acc =
  let acc = ref init in
  for index = 0 to length text - 1 do
    acc := f !acc (unsafe_get text index)
  done;
  !acc

let fold_right (f : char -> 'acc -> 'acc) (text : bytes) (init : 'acc) : 'acc =
  let acc = ref init in
  for index = length text - 1 downto 0 do
    acc := f (unsafe_get text index) !acc
  done;
  !acc

let for_all (test : char -> bool) (text : bytes) : bool =
  let rec from index = index >= length text || (test (unsafe_get text index) && from (index + 1)) in
  from 0

let exists (test : char -> bool) (text : bytes) : bool = not (for_all (fun c -> not (test c)) text)

(* ---- Transformations ---- *)

let uppercase_ascii (text : bytes) : bytes = map Char.uppercase_ascii text
let lowercase_ascii (text : bytes) : bytes = map Char.lowercase_ascii text

open struct
  let map_first (f : char -> char) (text : bytes) : bytes =
    let changed = copy text in
    if length text > 0 then unsafe_set changed 0 (f (unsafe_get text 0));
    changed
end

let capitalize_ascii (text : bytes) : bytes = map_first Char.uppercase_ascii text
let uncapitalize_ascii (text : bytes) : bytes = map_first Char.lowercase_ascii text

let trim (text : bytes) : bytes =
  let is_blank index =
    match unsafe_get text index with ' ' | '\t' .. '\n' | '\012' .. '\r' -> true | _ -> false
  in
  let start = ref 0 and stop = ref (length text) in
  while !start < !stop && is_blank !start do
    incr start
  done;
  while !start < !stop && is_blank (!stop - 1) do
    decr stop
  done;
  unsafe_sub text !start (!stop - !start)

(* Returns [text] itself if nothing in it needs an escape. *)
let unsafe_escape (text : bytes) : bytes =
  let width = fold_left (fun total c -> total + Mlc_escape.width ~quote:'"' c) 0 text in
  if width = length text then text
  else
    let target = uninitialised width in
    ignore (fold_left (fun start c -> Mlc_escape.write ~quote:'"' target start c) 0 text);
    target

let escaped (text : bytes) : bytes = unsafe_escape (copy text)

let split_on_char (separator : char) (text : bytes) : bytes list =
  let rec pieces_before stop pieces =
    let cut = search_back text (stop - 1) separator in
    let pieces = unsafe_sub text (cut + 1) (stop - cut - 1) :: pieces in
    if cut < 0 then pieces else pieces_before cut pieces
  in
  pieces_before (length text) []

(* ---- Searching ---- *)

open struct
  let search_from (caller : string) (text : bytes) (start : int) (wanted : char) : int =
    if start < 0 || start > length text then invalid_arg caller else search text start wanted

  let search_back_from (caller : string) (text : bytes) (start : int) (wanted : char) : int =
    if start < -1 || start >= length text then invalid_arg caller else search_back text start wanted

  let required (index : int) : int = if index < 0 then raise Not_found else index
  let optional (index : int) : int option = if index < 0 then None else Some index

  let occurs_at (text : bytes) (start : int) (part : bytes) : bool =
    let rec from index =
      index >= length part
      || (unsafe_get text (start + index) = unsafe_get part index && from (index + 1))
    in
    length part <= length text && from 0
end

let index (text : bytes) (c : char) : int = required (search text 0 c)
let index_opt (text : bytes) (c : char) : int option = optional (search text 0 c)
let rindex (text : bytes) (c : char) : int = required (search_back text (length text - 1) c)

let rindex_opt (text : bytes) (c : char) : int option =
  optional (search_back text (length text - 1) c)

let index_from (text : bytes) (start : int) (c : char) : int =
  required (search_from "String.index_from / Bytes.index_from" text start c)

let index_from_opt (text : bytes) (start : int) (c : char) : int option =
  optional (search_from "String.index_from_opt / Bytes.index_from_opt" text start c)

let rindex_from (text : bytes) (start : int) (c : char) : int =
  required (search_back_from "String.rindex_from / Bytes.rindex_from" text start c)

let rindex_from_opt (text : bytes) (start : int) (c : char) : int option =
  optional (search_back_from "String.rindex_from_opt / Bytes.rindex_from_opt" text start c)

let contains (text : bytes) (c : char) : bool = search text 0 c >= 0

let contains_from (text : bytes) (start : int) (c : char) : bool =
  search_from "String.contains_from / Bytes.contains_from" text start c >= 0

let rcontains_from (text : bytes) (start : int) (c : char) : bool =
  if start < 0 || start >= length text then
    invalid_arg "String.rcontains_from / Bytes.rcontains_from"
  else search_back text start c >= 0

let starts_with ~(prefix : bytes) (text : bytes) : bool = occurs_at text 0 prefix

let ends_with ~(suffix : bytes) (text : bytes) : bool =
  occurs_at text (length text - length suffix) suffix

let compare (a : t) (b : t) : int = compare a b
let equal (a : t) (b : t) : bool = a = b

(* ---- Sequences ---- *)

let to_seq (text : t) : char Seq.t = Seq.init (length text) (fun index -> unsafe_get text index)

let to_seqi (text : t) : (int * char) Seq.t =
  Seq.init (length text) (fun index -> (index, unsafe_get text index))

let of_seq (chars : char Seq.t) : t =
  let text = ref (uninitialised 32) in
  let store count c =
    if count = length !text then text := extend !text 0 count;
    unsafe_set !text count c;
    count + 1
  in
  let count = Seq.fold_left store 0 chars in
  unsafe_sub !text 0 count

include Mlc_binary
include Mlc_utf
