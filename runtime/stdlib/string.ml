(* Immutable strings. They share their representation, and so their code, with Bytes. *)

type t = string

external length : string -> int = "%array_length"
external get : string -> int -> char = "%array_safe_get"
external unsafe_get : string -> int -> char = "%array_unsafe_get"

open struct
  (* Sound as long as the bytes are never written afterwards. *)
  external view : string -> bytes = "%identity"
  external freeze : bytes -> string = "%identity"
end

let empty : string = ""
let make (count : int) (c : char) : string = freeze (Bytes.make count c)
let init (count : int) (f : int -> char) : string = freeze (Bytes.init count f)
let of_bytes (text : bytes) : string = Bytes.to_string text
let to_bytes (text : string) : bytes = Bytes.of_string text

let sub (text : string) (start : int) (count : int) : string =
  freeze (Bytes.sub (view text) start count)

let cat (front : string) (back : string) : string = front ^ back

let concat (separator : string) (parts : string list) : string =
  freeze (Bytes.concat (view separator) (List.map view parts))

let blit (source : string) (from : int) (target : bytes) (start : int) (count : int) : unit =
  Bytes.blit_string source from target start count

let unsafe_blit (source : string) (from : int) (target : bytes) (start : int) (count : int) : unit =
  Bytes.unsafe_blit_string source from target start count

(* ---- Traversals ---- *)

let iter (f : char -> unit) (text : string) : unit = Bytes.iter f (view text)
let iteri (f : int -> char -> unit) (text : string) : unit = Bytes.iteri f (view text)
let map (f : char -> char) (text : string) : string = freeze (Bytes.map f (view text))
let mapi (f : int -> char -> char) (text : string) : string = freeze (Bytes.mapi f (view text))

let fold_left (f : 'acc -> char -> 'acc) (init : 'acc) (text : string) : 'acc =
  Bytes.fold_left f init (view text)

let fold_right (f : char -> 'acc -> 'acc) (text : string) (init : 'acc) : 'acc =
  Bytes.fold_right f (view text) init

let for_all (test : char -> bool) (text : string) : bool = Bytes.for_all test (view text)
let exists (test : char -> bool) (text : string) : bool = Bytes.exists test (view text)

(* ---- Transformations ---- *)

let uppercase_ascii (text : string) : string = freeze (Bytes.uppercase_ascii (view text))
let lowercase_ascii (text : string) : string = freeze (Bytes.lowercase_ascii (view text))
let capitalize_ascii (text : string) : string = freeze (Bytes.capitalize_ascii (view text))
let uncapitalize_ascii (text : string) : string = freeze (Bytes.uncapitalize_ascii (view text))
let escaped (text : string) : string = freeze (Bytes.unsafe_escape (view text))

let trim (text : string) : string =
  let trimmed = freeze (Bytes.trim (view text)) in
  if length trimmed = length text then text else trimmed

let split_on_char (separator : char) (text : string) : string list =
  List.map freeze (Bytes.split_on_char separator (view text))

(* ---- Searching ---- *)

let index (text : string) (c : char) : int = Bytes.index (view text) c
let index_opt (text : string) (c : char) : int option = Bytes.index_opt (view text) c
let rindex (text : string) (c : char) : int = Bytes.rindex (view text) c
let rindex_opt (text : string) (c : char) : int option = Bytes.rindex_opt (view text) c
let contains (text : string) (c : char) : bool = Bytes.contains (view text) c
let index_from (text : string) (start : int) (c : char) : int = Bytes.index_from (view text) start c

let index_from_opt (text : string) (start : int) (c : char) : int option =
  Bytes.index_from_opt (view text) start c

let rindex_from (text : string) (start : int) (c : char) : int =
  Bytes.rindex_from (view text) start c

let rindex_from_opt (text : string) (start : int) (c : char) : int option =
  Bytes.rindex_from_opt (view text) start c

let contains_from (text : string) (start : int) (c : char) : bool =
  Bytes.contains_from (view text) start c

let rcontains_from (text : string) (start : int) (c : char) : bool =
  Bytes.rcontains_from (view text) start c

let starts_with ~(prefix : string) (text : string) : bool =
  Bytes.starts_with ~prefix:(view prefix) (view text)

let ends_with ~(suffix : string) (text : string) : bool =
  Bytes.ends_with ~suffix:(view suffix) (view text)

(* ---- Comparison ---- *)

let compare (a : t) (b : t) : int = compare a b
let equal (a : t) (b : t) : bool = a = b
let seeded_hash (seed : int) (text : t) : int = Mlc_hash.seeded seed text
let hash (text : t) : int = Mlc_hash.seeded 0 text

(* ---- Sequences ---- *)

let to_seq (text : string) : char Seq.t = Bytes.to_seq (view text)
let to_seqi (text : string) : (int * char) Seq.t = Bytes.to_seqi (view text)
let of_seq (chars : char Seq.t) : string = freeze (Bytes.of_seq chars)

(* ---- Binary integers and Unicode ---- *)

let get_uint8 (text : string) (index : int) : int = Bytes.get_uint8 (view text) index
let get_int8 (text : string) (index : int) : int = Bytes.get_int8 (view text) index
let get_uint16_le (text : string) (index : int) : int = Bytes.get_uint16_le (view text) index
let get_uint16_be (text : string) (index : int) : int = Bytes.get_uint16_be (view text) index
let get_uint16_ne (text : string) (index : int) : int = Bytes.get_uint16_ne (view text) index
let get_int16_le (text : string) (index : int) : int = Bytes.get_int16_le (view text) index
let get_int16_be (text : string) (index : int) : int = Bytes.get_int16_be (view text) index
let get_int16_ne (text : string) (index : int) : int = Bytes.get_int16_ne (view text) index
let get_int32_le (text : string) (index : int) : int32 = Bytes.get_int32_le (view text) index
let get_int32_be (text : string) (index : int) : int32 = Bytes.get_int32_be (view text) index
let get_int32_ne (text : string) (index : int) : int32 = Bytes.get_int32_ne (view text) index
let get_int64_le (text : string) (index : int) : int64 = Bytes.get_int64_le (view text) index
let get_int64_be (text : string) (index : int) : int64 = Bytes.get_int64_be (view text) index
let get_int64_ne (text : string) (index : int) : int64 = Bytes.get_int64_ne (view text) index

let get_utf_8_uchar (text : string) (index : int) : Uchar.utf_decode =
  Bytes.get_utf_8_uchar (view text) index

let get_utf_16be_uchar (text : string) (index : int) : Uchar.utf_decode =
  Bytes.get_utf_16be_uchar (view text) index

let get_utf_16le_uchar (text : string) (index : int) : Uchar.utf_decode =
  Bytes.get_utf_16le_uchar (view text) index

let is_valid_utf_8 (text : string) : bool = Bytes.is_valid_utf_8 (view text)
let is_valid_utf_16be (text : string) : bool = Bytes.is_valid_utf_16be (view text)
let is_valid_utf_16le (text : string) : bool = Bytes.is_valid_utf_16le (view text)
