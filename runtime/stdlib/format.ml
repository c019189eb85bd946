(* Pretty-printing with boxes and break hints. Mlc_pretty does the layout. *)

open struct
  module Pretty = Mlc_pretty
end

type formatter = Pretty.t
type stag = Pretty.stag = ..
type tag = string
type stag += String_tag of tag
type geometry = { max_indent : int; margin : int }

type formatter_out_functions = Pretty.out_functions = {
  out_string : string -> int -> int -> unit;
  out_flush : unit -> unit;
  out_newline : unit -> unit;
  out_spaces : int -> unit;
  out_indent : int -> unit;
}

type formatter_stag_functions = Pretty.stag_functions = {
  mark_open_stag : stag -> string;
  mark_close_stag : stag -> string;
  print_open_stag : stag -> unit;
  print_close_stag : stag -> unit;
}

(* ---- Text ---- *)

let pp_print_as (ppf : formatter) (size : int) (text : string) : unit =
  Pretty.add ppf (Pretty.whole text) size

let pp_print_string (ppf : formatter) (text : string) : unit =
  pp_print_as ppf (String.length text) text

let pp_print_substring_as ~(pos : int) ~(len : int) (ppf : formatter) (size : int) (text : string) :
    unit =
  Pretty.add ppf (Text { source = text; start = pos; count = len }) size

let pp_print_substring ~(pos : int) ~(len : int) (ppf : formatter) (text : string) : unit =
  pp_print_substring_as ~pos ~len ppf len text

let pp_print_bytes (ppf : formatter) (bytes : bytes) : unit =
  pp_print_string ppf (Bytes.to_string bytes)

let pp_print_int (ppf : formatter) (number : int) : unit =
  pp_print_string ppf (string_of_int number)

let pp_print_float (ppf : formatter) (number : float) : unit =
  pp_print_string ppf (string_of_float number)

let pp_print_char (ppf : formatter) (char : char) : unit = pp_print_string ppf (String.make 1 char)

let pp_print_bool (ppf : formatter) (truth : bool) : unit =
  pp_print_string ppf (string_of_bool truth)

let pp_print_nothing (_ : formatter) () : unit = ()

(* ---- Boxes and breaks ---- *)

let pp_open_box (ppf : formatter) (indent : int) : unit = Pretty.open_box ppf Structural indent
let pp_open_hbox (ppf : formatter) () : unit = Pretty.open_box ppf Horizontal 0
let pp_open_vbox (ppf : formatter) (indent : int) : unit = Pretty.open_box ppf Vertical indent
let pp_open_hvbox (ppf : formatter) (indent : int) : unit = Pretty.open_box ppf All_or_none indent
let pp_open_hovbox (ppf : formatter) (indent : int) : unit = Pretty.open_box ppf Packing indent
let pp_close_box (ppf : formatter) () : unit = Pretty.close_box ppf

let pp_print_custom_break (ppf : formatter) ~(fits : string * int * string)
    ~(breaks : string * int * string) : unit =
  let before, spaces, after = fits in
  let length = String.length before + spaces + String.length after in
  Pretty.add_break ppf (Break { fits; breaks }) length

let pp_print_break (ppf : formatter) (spaces : int) (offset : int) : unit =
  pp_print_custom_break ppf ~fits:("", spaces, "") ~breaks:("", offset, "")

let pp_print_space (ppf : formatter) () : unit = pp_print_break ppf 1 0
let pp_print_cut (ppf : formatter) () : unit = pp_print_break ppf 0 0
let pp_force_newline (ppf : formatter) () : unit = Pretty.add ppf Newline 0
let pp_print_if_newline (ppf : formatter) () : unit = Pretty.add ppf If_newline 0

let pp_print_flush (ppf : formatter) () : unit =
  Pretty.finish ppf ~newline:false; ppf.out.out_flush ()

let pp_print_newline (ppf : formatter) () : unit =
  Pretty.finish ppf ~newline:true; ppf.out.out_flush ()

(* ---- Tabulation ---- *)

let pp_open_tbox (ppf : formatter) () : unit =
  ppf.depth <- ppf.depth + 1;
  Pretty.add ppf Begin_tabs 0

let pp_close_tbox (ppf : formatter) () : unit =
  if ppf.depth > 1 && Pretty.is_visible ppf then (
    Pretty.add ppf End_tabs 0;
    ppf.depth <- ppf.depth - 1)

let pp_set_tab (ppf : formatter) () : unit = Pretty.add ppf Set_tab 0

let pp_print_tbreak (ppf : formatter) (spaces : int) (offset : int) : unit =
  Pretty.add_break ppf (Tab_break (spaces, offset)) spaces

let pp_print_tab (ppf : formatter) () : unit = pp_print_tbreak ppf 0 0

(* ---- Geometry ---- *)

let pp_infinity : int = Pretty.infinite
let pp_get_margin (ppf : formatter) () : int = ppf.margin
let pp_get_max_indent (ppf : formatter) () : int = ppf.max_indent

let pp_set_max_indent (ppf : formatter) (indent : int) : unit =
  if indent > 1 && indent < ppf.margin then (
    ppf.least_room <- ppf.margin - indent;
    ppf.max_indent <- indent;
    Pretty.reset ppf)

let pp_set_margin (ppf : formatter) (margin : int) : unit =
  if margin >= 1 then (
    ppf.margin <- min margin (pp_infinity - 1);
    pp_set_max_indent ppf
      (if ppf.max_indent <= ppf.margin then ppf.max_indent
       else max (ppf.margin - ppf.least_room) (ppf.margin / 2)))

open struct
  let geometry_fault ({ max_indent; margin } : geometry) : string option =
    if max_indent < 2 then Some "max_indent < 2"
    else if margin <= max_indent then Some "margin <= max_indent"
    else if margin >= pp_infinity then Some "margin >= pp_infinity"
    else None

  let set_unchecked (ppf : formatter) ({ max_indent; margin } : geometry) : unit =
    pp_set_margin ppf margin;
    pp_set_max_indent ppf max_indent
end

let check_geometry (geometry : geometry) : bool = geometry_fault geometry = None

let pp_get_geometry (ppf : formatter) () : geometry =
  { max_indent = ppf.max_indent; margin = ppf.margin }

let pp_set_geometry (ppf : formatter) ~(max_indent : int) ~(margin : int) : unit =
  match geometry_fault { max_indent; margin } with
  | Some fault -> invalid_arg ("Format.pp_set_geometry: " ^ fault)
  | None -> set_unchecked ppf { max_indent; margin }

let pp_safe_set_geometry (ppf : formatter) ~(max_indent : int) ~(margin : int) : unit =
  if check_geometry { max_indent; margin } then set_unchecked ppf { max_indent; margin }

let pp_update_geometry (ppf : formatter) (update : geometry -> geometry) : unit =
  set_unchecked ppf (update (pp_get_geometry ppf ()))

let pp_set_max_boxes (ppf : formatter) (count : int) : unit =
  if count > 1 then ppf.max_boxes <- count

let pp_get_max_boxes (ppf : formatter) () : int = ppf.max_boxes
let pp_over_max_boxes (ppf : formatter) () : bool = ppf.depth = ppf.max_boxes
let pp_set_ellipsis_text (ppf : formatter) (text : string) : unit = ppf.ellipsis <- text
let pp_get_ellipsis_text (ppf : formatter) () : string = ppf.ellipsis

(* ---- Tags ---- *)

let pp_open_stag (ppf : formatter) (tag : stag) : unit = Pretty.open_tag ppf tag
let pp_close_stag (ppf : formatter) () : unit = Pretty.close_tag ppf
let pp_set_print_tags (ppf : formatter) (enabled : bool) : unit = ppf.prints_tags <- enabled
let pp_set_mark_tags (ppf : formatter) (enabled : bool) : unit = ppf.marks_tags <- enabled
let pp_get_print_tags (ppf : formatter) () : bool = ppf.prints_tags
let pp_get_mark_tags (ppf : formatter) () : bool = ppf.marks_tags

let pp_set_tags (ppf : formatter) (enabled : bool) : unit =
  pp_set_print_tags ppf enabled;
  pp_set_mark_tags ppf enabled

let pp_set_formatter_stag_functions (ppf : formatter) (tags : formatter_stag_functions) : unit =
  ppf.tags <- tags

let pp_get_formatter_stag_functions (ppf : formatter) () : formatter_stag_functions = ppf.tags

(* ---- Where the output goes ---- *)

open struct
  let default_tags : formatter_stag_functions =
    let mark opening = function String_tag name -> opening ^ name ^ ">" | _ -> "" in
    { mark_open_stag = mark "<"; mark_close_stag = mark "</"; print_open_stag = ignore;
      print_close_stag = ignore }

  let blanks : string = String.make 80 ' '

  let rec write_spaces (ppf : formatter) (count : int) : unit =
    if count > 0 then (
      ppf.out.out_string blanks 0 (min count (String.length blanks));
      write_spaces ppf (count - String.length blanks))

  (* Newlines and spaces go through whatever [out_string] the formatter has at the time. *)
  let set_plain_output (ppf : formatter) (out_string : string -> int -> int -> unit)
      (out_flush : unit -> unit) : unit =
    let out_spaces count = write_spaces ppf count in
    let out_newline () = Pretty.write ppf "\n" in
    ppf.out <- { out_string; out_flush; out_newline; out_spaces; out_indent = out_spaces }
end

let pp_set_formatter_out_functions (ppf : formatter) (out : formatter_out_functions) : unit =
  ppf.out <- out

let pp_get_formatter_out_functions (ppf : formatter) () : formatter_out_functions = ppf.out

let pp_set_formatter_output_functions (ppf : formatter) (out_string : string -> int -> int -> unit)
    (out_flush : unit -> unit) : unit =
  ppf.out <- { ppf.out with out_string; out_flush }

let pp_get_formatter_output_functions (ppf : formatter) () :
    (string -> int -> int -> unit) * (unit -> unit) =
  (ppf.out.out_string, ppf.out.out_flush)

let pp_set_formatter_out_channel (ppf : formatter) (channel : out_channel) : unit =
  set_plain_output ppf (output_substring channel) (fun () -> flush channel)

let formatter_of_out_functions (out : formatter_out_functions) : formatter =
  Pretty.make out default_tags

let make_formatter (out_string : string -> int -> int -> unit) (out_flush : unit -> unit) :
    formatter =
  let ppf =
    formatter_of_out_functions
      { out_string; out_flush; out_newline = ignore; out_spaces = ignore; out_indent = ignore }
  in
  set_plain_output ppf out_string out_flush;
  ppf

let formatter_of_out_channel (channel : out_channel) : formatter =
  make_formatter (output_substring channel) (fun () -> flush channel)

open struct
  let synchronized (out_string : string -> int -> int -> unit) (out_flush : unit -> unit) : formatter =
    let held = Buffer.create 512 in
    let release () =
      out_string (Buffer.contents held) 0 (Buffer.length held);
      Buffer.clear held;
      out_flush ()
    in
    make_formatter (Buffer.add_substring held) release
end

let make_synchronized_formatter (out_string : string -> int -> int -> unit)
    (out_flush : unit -> unit) : formatter Domain.DLS.key =
  Domain.DLS.new_key (fun () -> synchronized out_string out_flush)

let synchronized_formatter_of_out_channel (channel : out_channel) : formatter Domain.DLS.key =
  make_synchronized_formatter (output_substring channel) (fun () -> flush channel)

let formatter_of_buffer (buffer : Buffer.t) : formatter =
  make_formatter (Buffer.add_substring buffer) ignore

open struct
  let flushed_at_exit (channel : out_channel) : formatter =
    let ppf = formatter_of_out_channel channel in
    at_exit (fun () -> pp_print_flush ppf ());
    ppf

  let drain (ppf : formatter) (buffer : Buffer.t) : string =
    Pretty.finish ppf ~newline:false;
    let text = Buffer.contents buffer in
    Buffer.reset buffer;
    text
end

let err_formatter : formatter = flushed_at_exit stderr
let std_formatter : formatter = flushed_at_exit stdout
let stdbuf : Buffer.t = Buffer.create 512
let str_formatter : formatter = formatter_of_buffer stdbuf

(* Each other domain has its own, and holds back its text until that is flushed. *)
open struct
  let of_another_domain (channel : out_channel) : formatter =
    let ppf = synchronized (output_substring channel) (fun () -> flush channel) in
    Domain.at_exit (pp_print_flush ppf);
    ppf

  let std_formatters : formatter Mlc_local.key = Mlc_local.new_key (fun () -> of_another_domain stdout)
  let err_formatters : formatter Mlc_local.key = Mlc_local.new_key (fun () -> of_another_domain stderr)
  let stdbufs : Buffer.t Mlc_local.key = Mlc_local.new_key (fun () -> Buffer.create 512)

  let str_formatters : formatter Mlc_local.key =
    Mlc_local.new_key (fun () -> formatter_of_buffer (Mlc_local.get stdbufs))
end

let get_std_formatter () : formatter = Mlc_local.or_else std_formatter std_formatters
let get_err_formatter () : formatter = Mlc_local.or_else err_formatter err_formatters
let get_stdbuf () : Buffer.t = Mlc_local.or_else stdbuf stdbufs
let get_str_formatter () : formatter = Mlc_local.or_else str_formatter str_formatters
let flush_str_formatter () : string = drain (get_str_formatter ()) (get_stdbuf ())

type symbolic_output_item =
  | Output_flush
  | Output_newline
  | Output_string of string
  | Output_spaces of int
  | Output_indent of int

(* The newest item comes first. *)
type symbolic_output_buffer = { mutable symbolic_items : symbolic_output_item list } [@@abstract]

let make_symbolic_output_buffer () : symbolic_output_buffer = { symbolic_items = [] }
let clear_symbolic_output_buffer (buffer : symbolic_output_buffer) : unit = buffer.symbolic_items <- []

let get_symbolic_output_buffer (buffer : symbolic_output_buffer) : symbolic_output_item list =
  List.rev buffer.symbolic_items

let flush_symbolic_output_buffer (buffer : symbolic_output_buffer) : symbolic_output_item list =
  let items = get_symbolic_output_buffer buffer in
  clear_symbolic_output_buffer buffer;
  items

let add_symbolic_output_item (buffer : symbolic_output_buffer) (item : symbolic_output_item) :
    unit =
  buffer.symbolic_items <- item :: buffer.symbolic_items

let formatter_of_symbolic_output_buffer (buffer : symbolic_output_buffer) : formatter =
  let add item = add_symbolic_output_item buffer item in
  formatter_of_out_functions
    { out_string = (fun text start length -> add (Output_string (String.sub text start length)));
      out_flush = (fun () -> add Output_flush);
      out_newline = (fun () -> add Output_newline);
      out_spaces = (fun count -> add (Output_spaces count));
      out_indent = (fun count -> add (Output_indent count)) }

(* ---- Containers ---- *)

open struct
  type 'a printer = formatter -> 'a -> unit
end

let pp_print_iter ?(pp_sep : unit printer = pp_print_cut) (iter : ('a -> unit) -> 'b -> unit)
    (print : 'a printer) (ppf : formatter) (items : 'b) : unit =
  let is_first = ref true in
  iter (fun item -> if !is_first then is_first := false else pp_sep ppf (); print ppf item) items

let pp_print_list ?(pp_sep : unit printer option) (print : 'a printer) (ppf : formatter)
    (items : 'a list) : unit =
  pp_print_iter ?pp_sep List.iter print ppf items

let pp_print_array ?(pp_sep : unit printer option) (print : 'a printer) (ppf : formatter)
    (items : 'a array) : unit =
  pp_print_iter ?pp_sep Array.iter print ppf items

let pp_print_seq ?(pp_sep : unit printer option) (print : 'a printer) (ppf : formatter)
    (items : 'a Seq.t) : unit =
  pp_print_iter ?pp_sep Seq.iter print ppf items

let pp_print_text (ppf : formatter) (text : string) : unit =
  let start = ref 0 in
  let print_word stop =
    pp_print_substring ~pos:!start ~len:(stop - !start) ppf text;
    start := stop + 1
  in
  let visit index = function
    | ' ' -> print_word index; pp_print_space ppf ()
    | '\n' -> print_word index; pp_force_newline ppf ()
    | _ -> ()
  in
  String.iteri visit text;
  if !start < String.length text then print_word (String.length text)

let pp_print_option ?(none : unit printer = pp_print_nothing) (some : 'a printer) (ppf : formatter)
    (option : 'a option) : unit =
  match option with None -> none ppf () | Some value -> some ppf value

let pp_print_result ~(ok : 'a printer) ~(error : 'e printer) (ppf : formatter)
    (result : ('a, 'e) result) : unit =
  match result with Ok value -> ok ppf value | Error fault -> error ppf fault

let pp_print_either ~(left : 'a printer) ~(right : 'b printer) (ppf : formatter)
    (either : ('a, 'b) Either.t) : unit =
  match either with Left value -> left ppf value | Right value -> right ppf value

(* ---- Format strings ---- *)

open struct
  let unbracketed (text : string) : string =
    if String.length text < 2 then text else String.sub text 1 (String.length text - 2)

  let open_described_box (ppf : formatter) (description : string) : unit =
    let kind, indent = Pretty.described_box description in
    Pretty.open_box ppf kind indent

  let direct (ppf : formatter) (directive : Mlc_types.directive) : unit =
    match directive with
    | End_text | Open_description | Close_description -> ()
    | Sized_text size -> pp_print_as ppf size (Mlc_format.take ())
    | Open_box -> open_described_box ppf (unbracketed (Mlc_format.take ()))
    | Open_tag -> pp_open_stag ppf (String_tag (unbracketed (Mlc_format.take ())))
    | Close_box -> pp_close_box ppf ()
    | Close_tag -> pp_close_stag ppf ()
    | Break (spaces, offset) -> pp_print_break ppf spaces offset
    | Force_newline -> pp_force_newline ppf ()
    | Flush | Flush_device -> pp_print_flush ppf ()
    | Flush_newline -> pp_print_newline ppf ()
    | Escaped char -> pp_print_char ppf char
    | Unknown char -> pp_print_char ppf '@'; pp_print_char ppf char

  let to_string (print : formatter -> unit) : string =
    let buffer = Buffer.create 64 in
    let ppf = formatter_of_buffer buffer in
    print ppf;
    drain ppf buffer

  (* Text is pending at a [%a] or [%t] only inside a description, as in "@{<%a>". One that has
     directives, as in "@{<a@@b>", is laid out by a formatter of its own. *)
  let run (ppf : formatter) (call : ('device -> 'result) -> formatter -> unit)
      (emit : ('device, 'result) Mlc_types.sink -> unit) : unit =
    let description = ref None in
    let target () = match !description with None -> ppf | Some (own, _) -> own in
    let call printer =
      if Mlc_format.is_pending () then Mlc_format.insert (fun () -> to_string (call printer))
      else call printer (target ())
    in
    let direct _ (directive : Mlc_types.directive) =
      match (directive, !description) with
      | Open_description, _ ->
        let buffer = Buffer.create 16 in
        description := Some (formatter_of_buffer buffer, buffer)
      | Close_description, Some (own, buffer) ->
        description := None;
        Mlc_format.string (drain own buffer)
      | _ -> direct (target ()) directive
    in
    emit { call; direct; end_piece = (fun () -> pp_print_string (target ()) (Mlc_format.take ())) }

  let to_formatter (ppf : formatter) (emit : (formatter, unit) Mlc_types.sink -> unit) : unit =
    run ppf (fun printer ppf -> printer ppf) emit
end

let kfprintf (continue : formatter -> 'a) (ppf : formatter)
    (format : ('b, formatter, unit, 'a) format4) : 'b =
  format.print (fun emit -> to_formatter ppf emit; continue ppf)

let ikfprintf (continue : formatter -> 'a) (ppf : formatter)
    (format : ('b, formatter, unit, 'a) format4) : 'b =
  Printf.ikfprintf continue ppf format

let kdprintf (continue : (formatter -> unit) -> 'a) (format : ('b, formatter, unit, 'a) format4) :
    'b =
  format.print (fun emit -> continue (fun ppf -> to_formatter ppf emit))

let kasprintf (continue : string -> 'a) (format : ('b, formatter, unit, 'a) format4) : 'b =
  kdprintf (fun print -> continue (to_string print)) format

let ksprintf (continue : string -> 'a) (format : ('b, unit, string, 'a) format4) : 'b =
  let print emit ppf = run ppf (fun printer ppf -> pp_print_string ppf (printer ())) emit in
  format.print (fun emit -> continue (to_string (print emit)))

let fprintf (ppf : formatter) (format : ('a, formatter, unit) format) : 'a =
  format.print (fun emit -> to_formatter ppf emit)

let ifprintf (ppf : formatter) (format : ('a, formatter, unit) format) : 'a =
  ikfprintf ignore ppf format

let printf (format : ('a, formatter, unit) format) : 'a = fprintf (get_std_formatter ()) format
let eprintf (format : ('a, formatter, unit) format) : 'a = fprintf (get_err_formatter ()) format
let sprintf (format : ('a, unit, string) format) : 'a = ksprintf (fun text -> text) format

let asprintf (format : ('a, formatter, unit, string) format4) : 'a =
  kasprintf (fun text -> text) format

let dprintf (format : ('a, formatter, unit, formatter -> unit) format4) : 'a =
  kdprintf (fun print -> print) format

(* ---- The same, on standard output ---- *)

let print_as (size : int) (text : string) : unit = pp_print_as (get_std_formatter ()) size text
let print_string (text : string) : unit = pp_print_string (get_std_formatter ()) text

let print_substring_as ~(pos : int) ~(len : int) (size : int) (text : string) : unit =
  pp_print_substring_as ~pos ~len (get_std_formatter ()) size text

let print_substring ~(pos : int) ~(len : int) (text : string) : unit =
  pp_print_substring ~pos ~len (get_std_formatter ()) text

let print_bytes (bytes : bytes) : unit = pp_print_bytes (get_std_formatter ()) bytes
let print_int (number : int) : unit = pp_print_int (get_std_formatter ()) number
let print_float (number : float) : unit = pp_print_float (get_std_formatter ()) number
let print_char (char : char) : unit = pp_print_char (get_std_formatter ()) char
let print_bool (truth : bool) : unit = pp_print_bool (get_std_formatter ()) truth
let open_box (indent : int) : unit = pp_open_box (get_std_formatter ()) indent
let open_hbox () : unit = pp_open_hbox (get_std_formatter ()) ()
let open_vbox (indent : int) : unit = pp_open_vbox (get_std_formatter ()) indent
let open_hvbox (indent : int) : unit = pp_open_hvbox (get_std_formatter ()) indent
let open_hovbox (indent : int) : unit = pp_open_hovbox (get_std_formatter ()) indent
let close_box () : unit = pp_close_box (get_std_formatter ()) ()
let print_break (spaces : int) (offset : int) : unit =
  pp_print_break (get_std_formatter ()) spaces offset
let print_space () : unit = pp_print_space (get_std_formatter ()) ()
let print_cut () : unit = pp_print_cut (get_std_formatter ()) ()
let force_newline () : unit = pp_force_newline (get_std_formatter ()) ()
let print_if_newline () : unit = pp_print_if_newline (get_std_formatter ()) ()
let print_flush () : unit = pp_print_flush (get_std_formatter ()) ()
let print_newline () : unit = pp_print_newline (get_std_formatter ()) ()
let open_tbox () : unit = pp_open_tbox (get_std_formatter ()) ()
let close_tbox () : unit = pp_close_tbox (get_std_formatter ()) ()
let set_tab () : unit = pp_set_tab (get_std_formatter ()) ()
let print_tbreak (spaces : int) (offset : int) : unit =
  pp_print_tbreak (get_std_formatter ()) spaces offset
let print_tab () : unit = pp_print_tab (get_std_formatter ()) ()
let get_margin () : int = pp_get_margin (get_std_formatter ()) ()
let get_max_indent () : int = pp_get_max_indent (get_std_formatter ()) ()
let set_max_indent (indent : int) : unit = pp_set_max_indent (get_std_formatter ()) indent
let set_margin (margin : int) : unit = pp_set_margin (get_std_formatter ()) margin
let get_geometry () : geometry = pp_get_geometry (get_std_formatter ()) ()

let set_geometry ~(max_indent : int) ~(margin : int) : unit =
  pp_set_geometry (get_std_formatter ()) ~max_indent ~margin

let safe_set_geometry ~(max_indent : int) ~(margin : int) : unit =
  pp_safe_set_geometry (get_std_formatter ()) ~max_indent ~margin

let update_geometry (update : geometry -> geometry) : unit =
  pp_update_geometry (get_std_formatter ()) update
let set_max_boxes (count : int) : unit = pp_set_max_boxes (get_std_formatter ()) count
let get_max_boxes () : int = pp_get_max_boxes (get_std_formatter ()) ()
let over_max_boxes () : bool = pp_over_max_boxes (get_std_formatter ()) ()
let set_ellipsis_text (text : string) : unit = pp_set_ellipsis_text (get_std_formatter ()) text
let get_ellipsis_text () : string = pp_get_ellipsis_text (get_std_formatter ()) ()
let open_stag (tag : stag) : unit = pp_open_stag (get_std_formatter ()) tag
let close_stag () : unit = pp_close_stag (get_std_formatter ()) ()
let set_print_tags (enabled : bool) : unit = pp_set_print_tags (get_std_formatter ()) enabled
let set_mark_tags (enabled : bool) : unit = pp_set_mark_tags (get_std_formatter ()) enabled
let get_print_tags () : bool = pp_get_print_tags (get_std_formatter ()) ()
let get_mark_tags () : bool = pp_get_mark_tags (get_std_formatter ()) ()
let set_tags (enabled : bool) : unit = pp_set_tags (get_std_formatter ()) enabled

let set_formatter_stag_functions (tags : formatter_stag_functions) : unit =
  pp_set_formatter_stag_functions (get_std_formatter ()) tags

let get_formatter_stag_functions () : formatter_stag_functions =
  pp_get_formatter_stag_functions (get_std_formatter ()) ()

let set_formatter_out_functions (out : formatter_out_functions) : unit =
  pp_set_formatter_out_functions (get_std_formatter ()) out

let get_formatter_out_functions () : formatter_out_functions =
  pp_get_formatter_out_functions (get_std_formatter ()) ()

let set_formatter_output_functions (out_string : string -> int -> int -> unit)
    (out_flush : unit -> unit) : unit =
  pp_set_formatter_output_functions (get_std_formatter ()) out_string out_flush

let get_formatter_output_functions () : (string -> int -> int -> unit) * (unit -> unit) =
  pp_get_formatter_output_functions (get_std_formatter ()) ()

let set_formatter_out_channel (channel : out_channel) : unit =
  pp_set_formatter_out_channel (get_std_formatter ()) channel
