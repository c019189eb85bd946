(* Values with no type, seen as OCaml's tags and fields.

   What is cast to [t] is stored as OCaml stores it, with a few exceptions: functions, exceptions,
   objects, and the library's types that have a view. Each function here first takes the plain
   blocks, then translates what it can of the rest, and refuses what is left. *)

type t

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
external is_int : t -> bool = "%obj_is_int"

let[@inline] is_block (value : t) : bool = not (is_int value)

let first_non_constant_constructor_tag : int = 0
let last_non_constant_constructor_tag : int = 243
let forcing_tag : int = 244
let cont_tag : int = 245
let lazy_tag : int = 246
let closure_tag : int = 247
let object_tag : int = 248
let infix_tag : int = 249
let forward_tag : int = 250
let no_scan_tag : int = 251
let abstract_tag : int = 251
let string_tag : int = 252
let double_tag : int = 253
let double_array_tag : int = 254
let custom_tag : int = 255
let int_tag : int = 1000
let out_of_heap_tag : int = 1001
let unaligned_tag : int = 1002

open struct
  external stored_tag : t -> int = "%obj_tag"
  external stored_size : t -> int = "%obj_size"
  external stored_field : t -> int -> t = "%obj_field"
  external set_stored_field : t -> int -> t -> unit = "%obj_set_field"
  external allocate : int -> int -> t = "%obj_new_block"
  external copy : t -> t = "%obj_dup"
  external hash : int -> int -> int -> t -> int = "%hash"
  external exception_name : exn -> string = "%exception_name"

  let stored_exception_tag : int = 249

  (* The last field of a block with this tag is a mark, which tells its type from the others. *)
  let marked_tag : int = 250
  let mark_of (block : t) : int = obj (stored_field block (stored_size block - 1))

  (* The samples have a type of their own, so that no value of the program shares their layout. *)
  type sample = Sample

  (* Blocks are marked only in a program that compares or hashes uniform values. *)
  let mark_of_sample (sample : t) : int =
    ignore (hash 0 0 0 sample);
    mark_of sample

  let lazy_mark : int = mark_of_sample (repr (Mlc_lazy.from_val Sample))

  module Samples = Map.Make (struct
    type t = sample

    let compare (Sample : t) (Sample : t) : int = 0
  end)

  let binding_mark : int = mark_of_sample (stored_field (repr (Samples.singleton Sample Sample)) 1)

  let bigarray_mark : int =
    let kind : (sample, sample) Mlc_bigarray.kind =
      { number = 0; width = 0; zero = Sample; packing = None; hashing = Packed_bytes }
    in
    mark_of_sample (repr (Mlc_bigarray.allocate kind { origin = 0 } 0 0 0))

  (* A node of a map holds its key and value in a block of their own, where OCaml's has five fields. *)
  let[@inline] is_map_node (block : t) : bool =
    stored_size block = 4
    &&
    let entry = stored_field block 1 in
    is_block entry && stored_tag entry = marked_tag && mark_of entry = binding_mark

  let[@inline] is_plain (value : t) : bool =
    is_block value && stored_tag value <= last_non_constant_constructor_tag && not (is_map_node value)

  type form =
    | Immediate | Plain | Map_node | Floats | Float | Boxed_integer | Text
    | Function | Object | Exception | Suspension | Bigarray | Library_record

  let form_of (value : t) : form =
    if is_int value then Immediate
    else
      let tag = stored_tag value in
      if tag <= last_non_constant_constructor_tag then if is_map_node value then Map_node else Plain
      else if tag = double_array_tag then Floats
      else if tag = double_tag then Float
      else if tag = custom_tag then Boxed_integer
      else if tag = string_tag then Text
      else if tag = closure_tag then Function
      else if tag = object_tag then Object
      else if tag = stored_exception_tag then Exception
      else if mark_of value = lazy_mark then Suspension
      else if mark_of value = bigarray_mark then Bigarray
      else Library_record

  let[@inline never] refuse (operation : string) (form : form) : 'a =
    let what =
      match form with
      | Immediate -> "an immediate value"
      | Plain -> "a block of values"
      | Map_node -> "a map"
      | Floats -> "a block of floats"
      | Float -> "a float"
      | Boxed_integer -> "a boxed integer"
      | Text -> "a string"
      | Function -> "a function"
      | Object -> "an object"
      | Exception -> "an exception or extension constructor"
      | Suspension -> "a lazy value"
      | Bigarray -> "a Bigarray"
      | Library_record -> "a hash table, a format or another of the library's own records"
    in
    invalid_arg ("Obj." ^ operation ^ ": not supported on " ^ what)

  let[@inline] check_index (index : int) ~(size : int) : unit =
    if index < 0 || index >= size then invalid_arg "index out of bounds"

  let floats (block : t) : float array = obj block
  let suspension (block : t) : t Mlc_types.suspension = obj block

  let[@inline never] translated_tag (value : t) : int =
    match form_of value with
    | Exception ->
      (* Only the text of an exception says whether it has arguments. *)
      let failure : exn = obj value in
      if Mlc_exit.exception_text failure = exception_name failure then object_tag else 0
    | Suspension -> (
      match (suspension value).progress with
      | Delayed _ -> lazy_tag
      | Forcing -> forcing_tag
      | Forced -> forward_tag)
    | Bigarray -> custom_tag
    | _ -> 0

  let[@inline never] translated_field (block : t) (index : int) : t =
    match form_of block with
    | Floats -> repr (floats block).(index)
    | Map_node ->
      check_index index ~size:5;
      if index = 1 || index = 2 then stored_field (stored_field block 1) (index - 1)
      else stored_field block (if index = 0 then 0 else index - 1)
    | Suspension -> (
      check_index index ~size:1;
      match (suspension block).progress with
      | Delayed compute -> repr compute
      | Forcing -> repr ()
      | Forced -> (suspension block).value)
    | Object when index = 1 -> stored_field block index
    | form -> refuse "field" form
end

let[@inline] tag (value : t) : int =
  if is_int value then int_tag
  else
    let tag = stored_tag value in
    if tag = stored_exception_tag || tag = marked_tag then translated_tag value else tag

let size (block : t) : int =
  if is_plain block then stored_size block
  else
    match form_of block with
    | Floats | Float | Boxed_integer | Text -> stored_size block
    | Map_node -> 5
    | Suspension -> 1
    | form -> refuse "size" form

let[@inline] field (block : t) (index : int) : t =
  if is_plain block then (
    check_index index ~size:(stored_size block);
    stored_field block index)
  else translated_field block index

let[@inline] set_field (block : t) (index : int) (value : t) : unit =
  if is_plain block then (
    check_index index ~size:(stored_size block);
    set_stored_field block index value)
  else
    match form_of block with
    | Floats when tag value = double_tag -> (floats block).(index) <- obj value
    | Floats -> invalid_arg "Obj.set_field: a block of floats holds only floats"
    | form -> refuse "set_field" form

let double_field (block : t) (index : int) : float =
  match form_of block with
  | Floats -> (floats block).(index)
  | Float ->
    check_index index ~size:1;
    obj block
  | form -> refuse "double_field" form

let set_double_field (block : t) (index : int) (value : float) : unit =
  match form_of block with
  | Floats -> (floats block).(index) <- value
  | form -> refuse "set_double_field" form

let new_block (tag : int) (size : int) : t =
  if size < 0 || size > Sys.max_array_length || tag = custom_tag || (tag = string_tag && size = 0)
  then invalid_arg "Obj.new_block"
  else if tag >= 0 && tag <= last_non_constant_constructor_tag then allocate tag size
  else if tag = double_array_tag then
    if size = 0 then allocate tag 0 else repr (Array.make size 0.)
  else if tag = string_tag then repr (Bytes.make ((8 * size) - 1) '\000')
  else invalid_arg ("Obj.new_block: not supported for tag " ^ string_of_int tag)

(* A value that cannot change serves as its own copy. *)
let dup (value : t) : t =
  match form_of value with
  | Immediate | Float | Boxed_integer | Function -> value
  | (Plain | Floats) when stored_size value = 0 -> value
  | Plain | Map_node | Object | Suspension -> copy value
  | Floats -> repr (Array.copy (floats value))
  | Text -> repr (Bytes.copy (obj value))
  | (Exception | Bigarray | Library_record) as form -> refuse "dup" form

let with_tag (new_tag : int) (block : t) : t =
  if new_tag = tag block then dup block
  else if not (is_plain block) then refuse "with_tag" (form_of block)
  else if new_tag < 0 || new_tag > last_non_constant_constructor_tag then
    invalid_arg ("Obj.with_tag: not supported for tag " ^ string_of_int new_tag)
  else
    let result = allocate new_tag (stored_size block) in
    for index = 0 to stored_size block - 1 do
      set_stored_field result index (stored_field block index)
    done;
    result

module Ephemeron = struct
  type obj_t = t
  type t = Mlc_weak.t

  open struct
    module Raw = Mlc_weak

    external word_of : obj_t -> Raw.word = "%identity"

    let witness () : obj_t Raw.witness = [||]
  end

  let max_ephe_length : int = Raw.max_length
  let create (keys : int) : t = Raw.checked_create "Obj.Ephemeron.create" keys
  let length (ephemeron : t) : int = Raw.length ephemeron

  let get_key (ephemeron : t) (index : int) : obj_t option =
    Raw.to_option (witness ()) (Raw.checked_key "Obj.Ephemeron.get_key" ephemeron index)

  let get_key_copy (ephemeron : t) (index : int) : obj_t option =
    Raw.copy_to_option (witness ()) (Raw.checked_key "Obj.Ephemeron.get_key_copy" ephemeron index)

  let set_key (ephemeron : t) (index : int) (key : obj_t) : unit =
    Raw.checked_set_key "Obj.Ephemeron.set_key" ephemeron index (Raw.to_word (witness ()) key)

  let unset_key (ephemeron : t) (index : int) : unit =
    Raw.checked_set_key "Obj.Ephemeron.unset_key" ephemeron index Raw.empty

  let check_key (ephemeron : t) (index : int) : bool =
    not (Raw.is_empty (Raw.checked_key "Obj.Ephemeron.check_key" ephemeron index))

  let blit_key (source : t) (from : int) (target : t) (at : int) (count : int) : unit =
    Raw.checked_blit "Obj.Ephemeron.blit_key" source from target at count

  let get_data (ephemeron : t) : obj_t option = Raw.to_option (witness ()) (Raw.data ephemeron)

  let get_data_copy (ephemeron : t) : obj_t option =
    Raw.copy_to_option (witness ()) (Raw.data ephemeron)

  let set_data (ephemeron : t) (data : obj_t) : unit = Raw.set_data ephemeron (word_of data)
  let unset_data (ephemeron : t) : unit = Raw.set_data ephemeron Raw.empty
  let check_data (ephemeron : t) : bool = not (Raw.is_empty (Raw.data ephemeron))
  let blit_data (source : t) (target : t) : unit = Raw.set_data target (Raw.data source)
end
