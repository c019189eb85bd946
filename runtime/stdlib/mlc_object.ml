(* What objects and classes stand for.

   An object is a block: its table, its id, and then its instance variables. A table is a block too:
   a directory, and then the methods, each a function of the object. The directory is a hash table
   from the label of a public method to that method's place in the table. *)

(* Only a cast makes a value of this type, so what is cast to it is stored as OCaml stores it. *)
type value

external cast : 'a -> 'b = "%identity"
external get : value -> int -> value = "%obj_field"
external set : value -> int -> value -> unit = "%obj_set_field"
external is_immediate : value -> bool = "%obj_is_int"
external new_block : int -> int -> value = "%obj_new_block"
external duplicate : value -> value = "%obj_dup"

let object_tag : int = 248
let last_id : int ref = ref 0

let[@inline] with_new_id (self : value) : value =
  incr last_id;
  set self 1 (cast !last_id);
  self

let[@inline] create (table : value) (size : int) : value =
  let self = new_block object_tag size in
  set self 0 table;
  with_new_id self

let[@inline] copy (self : value) : value = with_new_id (duplicate self)
let[@inline] id (self : value) : int = cast (get self 1)

(* Directories. Field 0 is a mask, which takes a label to a pair of fields: a label, and its place.
   A label that is not in its own pair is in a later one. A place of 0 marks an empty pair. *)

let[@inline] get_int (block : value) (index : int) : int = cast (get block index)
let[@inline] pair_of (directory : value) (label : int) : int = label land get_int directory 0

let directory (methods : (int * int) list) : value =
  let count = List.length methods in
  let rec room (pairs : int) : int = if pairs >= 4 * count then pairs else room (2 * pairs) in
  let pairs = room 1 in
  let directory = new_block 0 (1 + (2 * pairs)) in
  set directory 0 (cast (2 * (pairs - 1)));
  let rec insert (label : int) (place : int) (pair : int) : unit =
    if get_int directory (pair + 2) <> 0 then insert label place (pair_of directory (pair + 2))
    else (
      set directory (pair + 1) (cast label);
      set directory (pair + 2) (cast place))
  in
  List.iter (fun (label, place) -> insert label place (pair_of directory (2 * label))) methods;
  directory

let[@inline never] rec search (directory : value) (label : int) (pair : int) : int =
  if get_int directory (pair + 1) = label then pair
  else search directory label (pair_of directory (pair + 2))

let[@inline] method_at (self : value) (place : int) : value = get (get self 0) place

let[@inline] find_method (self : value) (label : int) : value =
  let table = get self 0 in
  let directory = get table 0 in
  let pair = pair_of directory (2 * label) in
  let pair = if get_int directory (pair + 1) = label then pair else search directory label pair in
  get table (get_int directory (pair + 2))

(* Building a class *)

module Names = Map.Make (String)

type layout = {
  mutable size : int;
  mutable places : int;
  mutable table : value;
  mutable room : int;
  mutable initializers : (value -> unit) list;
}

(* One class's view of a layout, which it shares with its heirs and its ancestors. *)
type builder = {
  layout : layout;
  mutable variables : int Names.t;
  mutable methods : int Names.t;
  (* The methods that an heir sees as virtual, and so does not take from this class. *)
  withheld : int list;
}

let new_variable (builder : builder) : int =
  builder.layout.size <- builder.layout.size + 1;
  builder.layout.size - 1

let new_method (layout : layout) : int =
  if layout.places = layout.room then (
    let larger = new_block 0 (2 * layout.room) in
    for place = 1 to layout.places - 1 do
      set larger place (get layout.table place)
    done;
    layout.table <- larger;
    layout.room <- 2 * layout.room);
  layout.places <- layout.places + 1;
  layout.places - 1

let variable_offset (builder : builder) (name : string) : int =
  match Names.find_opt name builder.variables with
  | Some offset -> offset
  | None ->
      let offset = new_variable builder in
      builder.variables <- Names.add name offset builder.variables;
      offset

let method_offset (builder : builder) (name : string) : int =
  match Names.find_opt name builder.methods with
  | Some place -> place
  | None ->
      let place = new_method builder.layout in
      builder.methods <- Names.add name place builder.methods;
      place

let current_method (builder : builder) (place : int) : value = get builder.layout.table place

let set_method (builder : builder) (place : int) (code : value) : unit =
  if not (List.mem place builder.withheld) then set builder.layout.table place code

let add_initializer (builder : builder) (action : value -> unit) : unit =
  builder.layout.initializers <- builder.layout.initializers @ [ action ]

(* The builder for a class whose type shows only these members. Any other gets a place of its own. *)
let narrow (outer : builder) (variables : string list) (concrete : string list)
    (virtuals : string list) : builder =
  let share (offset : builder -> string -> int) (names : string list) : int Names.t =
    List.fold_left (fun known name -> Names.add name (offset outer name) known) Names.empty names
  in
  {
    layout = outer.layout;
    variables = share variable_offset variables;
    methods = share method_offset (concrete @ virtuals);
    withheld = List.map (method_offset outer) virtuals @ outer.withheld;
  }

(* A definition gives a maker: a function of the object that an heir is making, and then of the
   class's parameters. With no heir it is given an integer, and makes the object itself. *)
type definition = builder -> value

let[@inline] start (builder : builder) (heir : value) : value =
  if is_immediate heir then create builder.layout.table builder.layout.size else heir

let rec initialize (self : value) : (value -> unit) list -> unit = function
  | [] -> ()
  | action :: later ->
      action self;
      initialize self later

let[@inline] finish (builder : builder) (heir : value) (self : value) : value =
  if is_immediate heir then initialize self builder.layout.initializers;
  self

let build (public : (int * string) list) (definition : definition) : value =
  let layout = { size = 2; places = 1; table = new_block 0 4; room = 4; initializers = [] } in
  let builder = { layout; variables = Names.empty; methods = Names.empty; withheld = [] } in
  let maker = definition builder in
  let places = List.map (fun (label, name) -> (label, method_offset builder name)) public in
  set layout.table 0 (directory places);
  maker

(* A class is a function, so that a recursive module can stand in for it. It gives a block that
   holds its maker and its definition. *)
type class_ = value -> value

let declare (_ : value) : class_ =
  let parts = new_block 0 2 in
  fun _ -> parts

let define (defined : class_) (public : (int * string) list) (definition : definition) : unit =
  let parts = defined (cast ()) in
  set parts 0 (build public definition);
  set parts 1 (cast definition)

let[@inline] maker (made : class_) : value = get (made (cast ())) 0

let include_class (builder : builder) (parent : class_) : value =
  (cast (get (parent (cast ())) 1) : definition) builder
