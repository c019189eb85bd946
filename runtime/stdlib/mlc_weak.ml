(* What Weak, Ephemeron and Gc.finalise share: values as the collector holds them, and its
   ephemerons (gc/ephemerons.c). No index is checked here.

   A cast would make every value that is held weakly uniform. So it goes in and out as a [word],
   and a [witness] travels with the holder, to tell the compiler that what comes out is stored as
   what went in was. *)

type word
type 'a witness = 'a array

external to_word : 'a witness -> 'a -> word = "%to_word"
external of_word : 'a witness -> word -> 'a = "%of_word"
external shallow_copy : word -> word = "mlc_value_shallow_copy"

type t

open struct
  external make_empty : unit -> word = "mlc_value_ephemeron_empty"
  external allocate : int -> t = "mlc_value_ephemeron_create"
  external field : t -> int -> word = "%obj_field"
  external set_field : t -> int -> word -> unit = "%array_unsafe_set"
  external opaque : t -> t = "%opaque"
  external same : word -> word -> bool = "%same_bits"
  external itself : t -> word = "%identity"
  external to_int : word -> int = "%identity"

  let key_count_field : int = 1
  let data_field : int = 2
  let first_key_field : int = 3

  (* A collection may have cleared the field since it was last read. *)
  let[@inline] read (ephemeron : t) (index : int) : word = field (opaque ephemeron) index
end

let empty : word = make_empty ()
let[@inline] is_empty (held : word) : bool = same held empty
let max_length : int = Sys.max_array_length - 2

let create (keys : int) : t =
  let ephemeron = allocate keys in
  if is_empty (itself ephemeron) then raise Out_of_memory else ephemeron

let[@inline] length (ephemeron : t) : int = to_int (field ephemeron key_count_field)
let[@inline] key (ephemeron : t) (index : int) : word = read ephemeron (first_key_field + index)
let[@inline] has_key (ephemeron : t) (index : int) : bool = not (is_empty (key ephemeron index))
let[@inline] data (ephemeron : t) : word = read ephemeron data_field
let[@inline] set_data (ephemeron : t) (held : word) : unit = set_field ephemeron data_field held

let[@inline] set_key (ephemeron : t) (index : int) (held : word) : unit =
  set_field ephemeron (first_key_field + index) held

external blit_keys : t -> int -> t -> int -> int -> unit = "mlc_value_ephemeron_blit"

let[@inline] to_option (witness : 'a witness) (held : word) : 'a option =
  if is_empty held then None else Some (of_word witness held)

let copy_to_option (witness : 'a witness) (held : word) : 'a option =
  if is_empty held then None else Some (of_word witness (shallow_copy held))

(* ---- With checks, which fail under the caller's name ---- *)

let checked_create (name : string) (keys : int) : t =
  if keys < 0 || keys > max_length then invalid_arg name else create keys

let[@inline] check_index (name : string) (ephemeron : t) (index : int) : unit =
  if index < 0 || index >= length ephemeron then invalid_arg name

let check_range (name : string) (ephemeron : t) (start : int) (count : int) : unit =
  if not (Mlc_slice.fits start count (length ephemeron)) then invalid_arg name

let[@inline] checked_key (name : string) (ephemeron : t) (index : int) : word =
  check_index name ephemeron index;
  key ephemeron index

let[@inline] checked_set_key (name : string) (ephemeron : t) (index : int) (held : word) : unit =
  check_index name ephemeron index;
  set_key ephemeron index held

let checked_blit (name : string) (source : t) (from : int) (target : t) (at : int) (count : int) :
    unit =
  check_range name source from count;
  check_range name target at count;
  blit_keys source from target at count
