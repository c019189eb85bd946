(* Values with no type, seen as OCaml's tags and fields.

   What is cast to [t] is stored as OCaml stores it, with a few exceptions: functions, exceptions,
   objects, lazy values and the library's types that have a view. Each function here first takes the plain
   blocks, then translates what it can of the rest, and refuses what is left. *)

type t
type raw_data = nativeint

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
  external exception_slot : t -> t = "%exception_slot"
  external exception_arity : t -> int = "%exception_arity"
  external expose_exceptions : unit -> bool = "%expose_exceptions"
  external exception_field : t -> int -> t = "mlc_value_exception_field"
  external read_word : t -> int -> nativeint = "mlc_value_raw_field"
  external write_word : t -> int -> nativeint -> unit = "mlc_value_set_raw_field"
  external copy_object : t -> t = "mlc_value_copy_object"
  external has_fields : t -> bool = "mlc_value_is_uniform_block"
  external count_words : t -> int = "mlc_value_reachable_words"

  let stored_exception_tag : int = 249

  (* A record with this tag has one more field, a mark that chooses its view. *)
  let marked_tag : int = 250

  let[@inline] is_plain (value : t) : bool =
    is_block value && stored_tag value <= last_non_constant_constructor_tag

  type form =
    | Immediate | Plain | Marked | Floats | Float | Text | Custom | Abstract
    | Function | Object | Exception | Suspension

  let form_of (value : t) : form =
    if is_int value then Immediate
    else
      let tag = stored_tag value in
      if tag <= last_non_constant_constructor_tag then Plain
      else if tag = double_array_tag then Floats
      else if tag = double_tag then Float
      else if tag = custom_tag then Custom
      else if tag = string_tag then Text
      else if tag = closure_tag then Function
      else if tag = object_tag then Object
      else if tag = stored_exception_tag then Exception
      else if tag = lazy_tag then Suspension
      else if tag = marked_tag then Marked
      else Abstract

  let[@inline never] refuse (operation : string) (form : form) : 'a =
    let what =
      match form with
      | Immediate -> "an immediate value"
      | Plain | Marked -> "a block of values"
      | Floats -> "a block of floats"
      | Float -> "a float"
      | Text -> "a string"
      | Custom -> "a custom block"
      | Abstract -> "an abstract block"
      | Function -> "a function"
      | Object -> "an object"
      | Exception -> "an exception"
      | Suspension -> "a lazy value"
    in
    invalid_arg ("Obj." ^ operation ^ ": not supported on " ^ what)

  let[@inline] check_index (index : int) ~(size : int) : unit =
    if index < 0 || index >= size then invalid_arg "index out of bounds"

  let floats (block : t) : float array = obj block
  let suspension (block : t) : t Mlc_types.suspension = obj block

  (* An exception with no argument is its slot. Any other is the slot and then the arguments. *)
  let is_constant (failure : t) : bool = exception_arity failure = 0

  let[@inline never] translated_tag (value : t) : int =
    match form_of value with
    | Exception when is_constant value -> object_tag
    | Suspension -> (
      match (suspension value).progress with
      | Delayed _ -> lazy_tag
      | Forcing -> forcing_tag
      | Forced -> forward_tag)
    | _ -> 0

  let[@inline never] translated_size (block : t) : int =
    match form_of block with
    | Exception -> if is_constant block then 2 else 1 + exception_arity block
    | Suspension -> 1
    | Marked -> stored_size block - 1
    | _ when has_fields block -> stored_size block
    | form -> refuse "size" form

  let[@inline never] translated_field (block : t) (index : int) : t =
    check_index index ~size:(translated_size block);
    match form_of block with
    | Floats -> repr (floats block).(index)
    | Exception when is_constant block -> stored_field (exception_slot block) index
    | Exception when expose_exceptions () -> exception_field block index
    | Suspension -> (
      match (suspension block).progress with
      | Delayed compute -> repr compute
      | Forcing -> repr ()
      | Forced -> (suspension block).value)
    | Object | Marked -> stored_field block index
    | form -> refuse "field" form

  (* The lazy value that a block of one field stands for under this tag. *)
  let suspend (tag : int) (field : t) : t Mlc_types.suspension =
    if tag = forward_tag then Mlc_lazy.from_val field else Mlc_lazy.make (obj field)
end

let[@inline] tag (value : t) : int =
  if is_int value then int_tag
  else
    let tag = stored_tag value in
    if tag = stored_exception_tag || tag = marked_tag || tag = lazy_tag then translated_tag value
    else tag

let[@inline] size (block : t) : int =
  if is_plain block then stored_size block else translated_size block

let reachable_words (value : t) : int = count_words value

let[@inline] field (block : t) (index : int) : t =
  if is_plain block then (
    check_index index ~size:(stored_size block);
    stored_field block index)
  else translated_field block index

let[@inline] set_field (block : t) (index : int) (value : t) : unit =
  check_index index ~size:(size block);
  if is_plain block then set_stored_field block index value
  else
    match form_of block with
    | Floats when tag value = double_tag -> (floats block).(index) <- obj value
    | Floats -> invalid_arg "Obj.set_field: a block of floats holds only floats"
    | Object | Marked -> set_stored_field block index value
    | Suspension when tag block = forward_tag -> (suspension block).value <- value
    | Suspension -> (suspension block).progress <- Delayed (obj value)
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

let raw_field (block : t) (index : int) : raw_data =
  check_index index ~size:(size block);
  match form_of block with
  | (Exception | Suspension) as form -> refuse "raw_field" form
  | _ -> read_word block index

(* A block of values takes only a tagged int, since no address stays valid. *)
let set_raw_field (block : t) (index : int) (word : raw_data) : unit =
  check_index index ~size:(size block);
  match form_of block with
  | Floats | Text | Custom | Abstract -> write_word block index word
  | Plain when Nativeint.logand word 1n = 1n ->
    set_stored_field block index (repr (Nativeint.to_int (Nativeint.shift_right word 1)))
  | form -> refuse "set_raw_field" form

let add_offset (block : t) (offset : int32) : t =
  if offset = 0l then block else invalid_arg "Obj.add_offset: a value cannot point inside a block"

let new_block (tag : int) (size : int) : t =
  if size < 0 || size > Sys.max_array_length || tag = custom_tag || (tag = string_tag && size = 0)
  then invalid_arg "Obj.new_block"
  else if tag >= 0 && tag <= last_non_constant_constructor_tag then allocate tag size
  else if tag = abstract_tag || (tag = object_tag && size >= 2) then allocate tag size
  else if tag = double_array_tag then
    if size = 0 then allocate tag 0 else repr (Array.make size 0.)
  else if tag = string_tag then repr (Bytes.make ((8 * size) - 1) '\000')
  else if (tag = forward_tag || tag = lazy_tag) && size = 1 then repr (suspend tag (repr ()))
  else invalid_arg ("Obj.new_block: not supported for tag " ^ string_of_int tag)

(* A value that cannot change serves as its own copy. *)
let dup (value : t) : t =
  match form_of value with
  | Immediate | Float | Function -> value
  | (Plain | Floats) when stored_size value = 0 -> value
  | Plain | Marked | Object | Suspension -> copy value
  | Floats -> repr (Array.copy (floats value))
  | Text -> repr (Bytes.copy (obj value))
  | Exception | Custom | Abstract -> copy_object value

let with_tag (new_tag : int) (block : t) : t =
  if new_tag = tag block then dup block
  else if not (is_plain block || form_of block = Object) then refuse "with_tag" (form_of block)
  else if (new_tag = forward_tag || new_tag = lazy_tag) && stored_size block = 1 then
    repr (suspend new_tag (stored_field block 0))
  else if new_tag < 0 || (new_tag > last_non_constant_constructor_tag && new_tag <> object_tag) then
    invalid_arg ("Obj.with_tag: not supported for tag " ^ string_of_int new_tag)
  else
    let result = allocate new_tag (stored_size block) in
    for index = 0 to stored_size block - 1 do
      set_stored_field result index (stored_field block index)
    done;
    result

module Extension_constructor = struct
  type t = extension_constructor

  let of_val (value : 'a) : t =
    let value = repr value in
    let first = if is_plain value && stored_size value > 0 then stored_field value 0 else value in
    match form_of first with
    | Exception -> obj (exception_slot first)
    | Object when form_of (stored_field first 0) = Text -> obj first
    | _ -> invalid_arg "Obj.extension_constructor"

  let name (slot : t) : string = obj (stored_field (repr slot) 0)
  let id (slot : t) : int = obj (stored_field (repr slot) 1)
end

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
