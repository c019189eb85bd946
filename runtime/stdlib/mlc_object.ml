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
external of_method : int -> value -> 'a = "%of_method"
external duplicate : value -> value = "%obj_dup"

let object_tag : int = 248
let last_id : int ref = Mlc_marshal.last_id

let[@inline] with_new_id (self : value) : value =
  set self 1 (cast (Mlc_shared.add last_id 1));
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

(* What one place in the program found out when it last built a class. An object that inherits is a
   class that is built each time, and most often from the same parent. *)
type memo = {
  mutable parent : value;
  mutable inherited : int Names.t * int Names.t;
  mutable directory : value option;
}

let new_memo (_ : value) : memo =
  { parent = cast (); inherited = (Names.empty, Names.empty); directory = None }
[@@hook "new_memo"]

type layout = {
  memo : memo;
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
[@@hook "new_variable"]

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
[@@hook "variable_offset"]

let method_offset (builder : builder) (name : string) : int =
  match Names.find_opt name builder.methods with
  | Some place -> place
  | None ->
      let place = new_method builder.layout in
      builder.methods <- Names.add name place builder.methods;
      place
[@@hook "method_offset"]

let current_method (builder : builder) (place : int) : value = get builder.layout.table place
[@@hook "current_method"]

let set_method (builder : builder) (place : int) (code : value) : unit =
  if not (List.mem place builder.withheld) then set builder.layout.table place code
[@@hook "set_method"]

let add_initializer (builder : builder) (action : value -> unit) : unit =
  builder.layout.initializers <- builder.layout.initializers @ [ action ]
[@@hook "add_initializer"]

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
[@@hook "narrow"]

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

let build (memo : memo) (public : (int * string) list) (definition : definition) : builder * value =
  let layout = { memo; size = 2; places = 1; table = new_block 0 4; room = 4; initializers = [] } in
  let builder = { layout; variables = Names.empty; methods = Names.empty; withheld = [] } in
  let maker = definition builder in
  let place ((label, name) : int * string) : int * int = (label, method_offset builder name) in
  let known =
    match memo.directory with Some known -> known | None -> directory (List.map place public)
  in
  memo.directory <- Some known;
  set layout.table 0 known;
  (builder, maker)

let make_object (memo : memo) (public : (int * string) list) (definition : definition) : value =
  (* Another thread may be building here too, and from another parent. *)
  let memo = if Mlc_shared.has_threads () then new_memo (cast ()) else memo in
  (cast (snd (build memo public definition)) : value -> value) (cast ())
[@@hook "make_object"]

(* A class is a function, so that a recursive module can stand in for it. It gives a block that
   holds its maker, its definition and its builder. *)
type class_ = value -> value

let declare (_ : value) : class_ =
  let parts = new_block 0 3 in
  fun _ -> parts

let define (defined : class_) (public : (int * string) list) (definition : definition) : unit =
  let parts = defined (cast ()) in
  let builder, maker = build (new_memo parts) public definition in
  set parts 0 maker;
  set parts 1 (cast definition);
  set parts 2 (cast builder)
[@@hook "define"]

let[@inline] maker (made : class_) : value = get (made (cast ())) 0

(* The first parent keeps the offsets that it has in its own objects, so its code serves as it is. *)
let adopt (builder : builder) (parts : value) (variables : string list) (concrete : string list)
    (virtuals : string list) : unit =
  let own : builder = cast (get parts 2) in
  let layout = builder.layout in
  let shown (names : string list) (all : int Names.t) : int Names.t =
    let keep known name = Names.update name (fun _ -> Names.find_opt name all) known in
    List.fold_left keep Names.empty names
  in
  if layout.memo.parent != parts then (
    layout.memo.parent <- parts;
    layout.memo.inherited <-
      (shown variables own.variables, shown (concrete @ virtuals) own.methods);
    layout.memo.directory <- None);
  builder.variables <- fst layout.memo.inherited;
  builder.methods <- snd layout.memo.inherited;
  layout.size <- own.layout.size;
  layout.places <- own.layout.places;
  layout.table <- duplicate own.layout.table;
  layout.room <- own.layout.room;
  layout.initializers <- own.layout.initializers

(* Gives the maker of `parent`, whose type shows these members. *)
let include_class (builder : builder) (variables : string list) (concrete : string list)
    (virtuals : string list) (parent : class_) : value =
  let parts = parent (cast ()) in
  match builder.layout with
  | { size = 2; places = 1; initializers = []; _ } ->
      adopt builder parts variables concrete virtuals;
      get parts 0
  | { memo; _ } ->
      memo.directory <- None;
      (cast (get parts 1) : definition) (narrow builder variables concrete virtuals)
[@@hook "include_class"]

(* Classes that the compiler has built. It knows the hooks above by their names, and does their work. *)

let directory_once (memo : memo) (places : (int * int) list) : value =
  match memo.directory with
  | Some known -> known
  | None ->
      let made = directory places in
      memo.directory <- Some made;
      made
[@@hook "directory_once"]

let[@inline] finished_builder (table : value) (size : int) (initializers : (value -> unit) list) :
    builder =
  let layout = { memo = new_memo table; size; places = 0; table; room = 0; initializers } in
  { layout; variables = Names.empty; methods = Names.empty; withheld = [] }
[@@hook "finished_builder"]

let set_maker (defined : class_) (maker : value) : unit = set (defined (cast ())) 0 maker
[@@hook "set_maker"]
