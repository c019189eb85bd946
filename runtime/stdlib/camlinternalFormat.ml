(* OCaml's interface to the inside of formats, which logging libraries and the like call. *)

open struct
  module Tree = Mlc_format_tree
  module Text = Mlc_format_text
  module Parse = Mlc_format_parse
  module Print = Mlc_format_print

  external retype : 'a -> 'b = "%identity"

  let make : Tree.maker = Mlc_format_value.make
end

open CamlinternalFormatBasics

(* ---- Sets of characters ---- *)

type mutable_char_set = bytes

let create_char_set () : mutable_char_set = Tree.empty_set ()
let add_in_char_set (set : mutable_char_set) (char : char) : unit = Tree.add_member set char
let freeze_char_set (set : mutable_char_set) : char_set = Bytes.to_string set
let is_in_char_set (set : char_set) (char : char) : bool = Tree.is_member set char
let rev_char_set (set : char_set) : char_set = Tree.complement set

(* ---- Printing ---- *)

type ('b, 'c) acc_formatting_gen = ('b, 'c) Print.acc_formatting_gen =
  | Acc_open_tag of ('b, 'c) acc
  | Acc_open_box of ('b, 'c) acc

and ('b, 'c) acc = ('b, 'c) Print.acc =
  | Acc_formatting_lit of ('b, 'c) acc * formatting_lit
  | Acc_formatting_gen of ('b, 'c) acc * ('b, 'c) acc_formatting_gen
  | Acc_string_literal of ('b, 'c) acc * string
  | Acc_char_literal of ('b, 'c) acc * char
  | Acc_data_string of ('b, 'c) acc * string
  | Acc_data_char of ('b, 'c) acc * char
  | Acc_delay of ('b, 'c) acc * ('b -> 'c)
  | Acc_flush of ('b, 'c) acc
  | Acc_invalid_arg of ('b, 'c) acc * string
  | End_of_acc

let make_printf (finish : ('b, 'c) acc -> 'd) (acc : ('b, 'c) acc)
    (fmt : ('a, 'b, 'c, 'c, 'c, 'd) fmt) : 'a =
  retype (Print.collect make (retype finish) (retype acc) (retype fmt))

let make_iprintf (finish : 's -> 'f) (state : 's) (fmt : ('a, 'b, 'c, 'd, 'e, 'f) fmt) : 'a =
  retype (Print.skip (Parse.signature_of make (retype fmt)) (fun () -> retype (finish state)))

open struct
  (* Text is written as it comes, and each directive as it was spelt. *)
  let write_acc (write : string -> unit) (flush : unit -> unit) (call : ('b -> 'c) -> unit)
      (acc : ('b, 'c) acc) : unit =
    let rec write_all = function
      | End_of_acc -> ()
      | Acc_string_literal (earlier, text) | Acc_data_string (earlier, text) ->
          write_all earlier; write text
      | Acc_char_literal (earlier, char) | Acc_data_char (earlier, char) ->
          write_all earlier; write (String.make 1 char)
      | Acc_formatting_lit (earlier, directive) ->
          write_all earlier; write (Text.of_directive directive)
      | Acc_formatting_gen (earlier, Acc_open_tag tag) ->
          write_all earlier; write "@{"; write_all tag
      | Acc_formatting_gen (earlier, Acc_open_box box) ->
          write_all earlier; write "@["; write_all box
      | Acc_delay (earlier, printer) -> write_all earlier; call printer
      | Acc_flush earlier -> write_all earlier; flush ()
      | Acc_invalid_arg (earlier, cause) -> write_all earlier; invalid_arg cause
    in
    write_all acc
end

let output_acc (channel : out_channel) (acc : (out_channel, unit) acc) : unit =
  write_acc (output_string channel) (fun () -> flush channel) (fun printer -> printer channel) acc

let bufput_acc (buffer : Buffer.t) (acc : (Buffer.t, unit) acc) : unit =
  write_acc (Buffer.add_string buffer) ignore (fun printer -> printer buffer) acc

let strput_acc (buffer : Buffer.t) (acc : (unit, string) acc) : unit =
  let add = Buffer.add_string buffer in
  write_acc add ignore (fun printer -> add (printer ())) acc

let open_box_of_string (description : string) : int * block_type =
  match Mlc_pretty.described_box description with
  | Horizontal, indent -> (indent, Pp_hbox)
  | Vertical, indent -> (indent, Pp_vbox)
  | All_or_none, indent -> (indent, Pp_hvbox)
  | Packing, indent -> (indent, Pp_hovbox)
  | Structural, indent -> (indent, Pp_box)

(* ---- To and from text ---- *)

type ('b, 'c, 'e, 'f) fmt_ebb = Fmt_EBB : ('a, 'b, 'c, 'd, 'e, 'f) fmt -> ('b, 'c, 'e, 'f) fmt_ebb

let char_of_iconv (kind : int_conv) : char = Text.letter (Text.int_style kind)
let string_of_formatting_lit (directive : formatting_lit) : string = Text.of_directive directive
let string_of_fmt (fmt : ('a, 'b, 'c, 'd, 'e, 'f) fmt) : string = Text.of_tree (retype fmt)

let string_of_fmtty (fmtty : ('a, 'b, 'c, 'd, 'e, 'f) fmtty) : string =
  Text.of_signature (retype fmtty)

let fmt_ebb_of_string ?(legacy_behavior : bool = true) (text : string) : ('b, 'c, 'e, 'f) fmt_ebb =
  Fmt_EBB (retype (Parse.parse make ~is_strict:(not legacy_behavior) text))

let format_of_string_fmtty (text : string) (fmtty : ('a, 'b, 'c, 'd, 'e, 'f) fmtty) :
    ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  retype (Parse.parse_as make (retype fmtty) (string_of_fmtty fmtty) text)

let format_of_string_format (text : string) (model : ('a, 'b, 'c, 'd, 'e, 'f) format6) :
    ('a, 'b, 'c, 'd, 'e, 'f) format6 =
  retype (Parse.parse_as make (Mlc_format_value.signature_of model) (string_of_format model) text)

(* ---- Types ---- *)

type ('a, 'b) heter_list =
  | Cons : 'c * ('a, 'b) heter_list -> ('c -> 'a, 'b) heter_list
  | Nil : ('b, 'b) heter_list

type ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb =
  | Param_format_EBB :
      ('x -> 'a, 'b, 'c, 'd, 'e, 'f) fmt -> ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb

let param_format_of_ignored_format (ignored : ('a, 'b, 'c, 'd, 'y, 'x) ignored)
    (rest : ('x, 'b, 'c, 'y, 'e, 'f) fmt) : ('a, 'b, 'c, 'd, 'e, 'f) param_format_ebb =
  Param_format_EBB (retype (Tree.heeded (retype ignored) (retype rest)))

open struct
  exception Type_mismatch
end

let type_format (fmt : ('x, 'b, 'c, 't, 'u, 'v) fmt) (fmtty : ('a, 'b, 'c, 'd, 'e, 'f) fmtty) :
    ('a, 'b, 'c, 'd, 'e, 'f) fmt =
  if Parse.has_signature make (retype fmt) (retype fmtty) then retype fmt else raise Type_mismatch

(* The two sides of a relation list the same conversions, so these change nothing but the type. *)

let symm (relation : ('a, 'b, 'c, 'd, 'e, 'f, 'g, 'h, 'i, 'j, 'k, 'l) fmtty_rel) :
    ('g, 'h, 'i, 'j, 'k, 'l, 'a, 'b, 'c, 'd, 'e, 'f) fmtty_rel =
  retype relation

let trans (first : ('a, 'b, 'c, 'd, 'e, 'f, 'g, 'h, 'i, 'j, 'k, 'l) fmtty_rel)
    (_ : ('g, 'h, 'i, 'j, 'k, 'l, 'm, 'n, 'o, 'p, 'q, 'r) fmtty_rel) :
    ('a, 'b, 'c, 'd, 'e, 'f, 'm, 'n, 'o, 'p, 'q, 'r) fmtty_rel =
  retype first

let recast (fmt : ('a, 'b, 'c, 'd, 'e, 'f) fmt)
    (_ : ('a, 'b, 'c, 'd, 'e, 'f, 'g, 'h, 'i, 'j, 'k, 'l) fmtty_rel) :
    ('g, 'h, 'i, 'j, 'k, 'l) fmt =
  retype fmt
