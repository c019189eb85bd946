(* CamlinternalFormatBasics's types without their indices, which only prove that a format suits its
   arguments. The two are stored alike, so the library casts, and works on these. *)

module Basics = CamlinternalFormatBasics

(* An argument, a device or a result, of any type. *)
type value

external retype : 'a -> 'b = "%identity"

type format = (value, value, value, value, value, value) format6
type padding = No_padding | Lit_padding of Basics.padty * int | Arg_padding of Basics.padty
type precision = No_precision | Lit_precision of int | Arg_precision
type arity = Custom_zero | Custom_succ of arity
type opening = Open_tag of format | Open_box of format

(* [fmtty]: the arguments that a format takes. *)
type signature =
  | Char_ty of signature
  | String_ty of signature
  | Int_ty of signature
  | Int32_ty of signature
  | Nativeint_ty of signature
  | Int64_ty of signature
  | Float_ty of signature
  | Bool_ty of signature
  | Format_arg_ty of signature * signature
  | Format_subst_ty of signature * signature * signature
  | Alpha_ty of signature
  | Theta_ty of signature
  | Any_ty of signature
  | Reader_ty of signature
  | Ignored_reader_ty of signature
  | End_of_fmtty

type ignored =
  | Ignored_char
  | Ignored_caml_char
  | Ignored_string of int option
  | Ignored_caml_string of int option
  | Ignored_int of Basics.int_conv * int option
  | Ignored_int32 of Basics.int_conv * int option
  | Ignored_nativeint of Basics.int_conv * int option
  | Ignored_int64 of Basics.int_conv * int option
  | Ignored_float of int option * int option
  | Ignored_bool of int option
  | Ignored_format_arg of int option * signature
  | Ignored_format_subst of int option * signature
  | Ignored_reader
  | Ignored_scan_char_set of int option * string
  | Ignored_scan_get_counter of Basics.counter
  | Ignored_scan_next_char

(* [fmt]. *)
type tree =
  | Char of tree
  | Caml_char of tree
  | String of padding * tree
  | Caml_string of padding * tree
  | Int of Basics.int_conv * padding * precision * tree
  | Int32 of Basics.int_conv * padding * precision * tree
  | Nativeint of Basics.int_conv * padding * precision * tree
  | Int64 of Basics.int_conv * padding * precision * tree
  | Float of Basics.float_conv * padding * precision * tree
  | Bool of padding * tree
  | Flush of tree
  | String_literal of string * tree
  | Char_literal of char * tree
  | Format_arg of int option * signature * tree
  | Format_subst of int option * signature * tree
  | Alpha of tree
  | Theta of tree
  | Formatting_lit of Basics.formatting_lit * tree
  | Formatting_gen of opening * tree
  | Reader of tree
  | Scan_char_set of int option * string * tree
  | Scan_get_counter of Basics.counter * tree
  | Scan_next_char of tree
  | Ignored_param of ignored * tree
  | Custom of arity * (unit -> value) * tree
  | End_of_format

(* Mlc_format_value.make. It needs the parser, the printer and the scanner, and each of those meets
   formats inside formats, so they are handed it. *)
type maker = tree -> string -> format

let[@inline never] append (first : tree) (second : tree) : tree =
  retype (Basics.concat_fmt (retype first) (retype second))

let[@inline never] append_signature (first : signature) (second : signature) : signature =
  retype (Basics.concat_fmtty (retype first) (retype second))

(* The same conversion without its [_]. *)
let[@inline never] heeded (ignored : ignored) (rest : tree) : tree =
  let padding = function None -> No_padding | Some width -> Lit_padding (Right, width) in
  match ignored with
  | Ignored_char -> Char rest
  | Ignored_caml_char -> Caml_char rest
  | Ignored_string width -> String (padding width, rest)
  | Ignored_caml_string width -> Caml_string (padding width, rest)
  | Ignored_int (kind, width) -> Int (kind, padding width, No_precision, rest)
  | Ignored_int32 (kind, width) -> Int32 (kind, padding width, No_precision, rest)
  | Ignored_nativeint (kind, width) -> Nativeint (kind, padding width, No_precision, rest)
  | Ignored_int64 (kind, width) -> Int64 (kind, padding width, No_precision, rest)
  | Ignored_float (width, digits) ->
      let precision = match digits with None -> No_precision | Some count -> Lit_precision count in
      Float ((Float_flag_, Float_f), padding width, precision, rest)
  | Ignored_bool width -> Bool (padding width, rest)
  | Ignored_format_arg (width, signature) -> Format_arg (width, signature, rest)
  | Ignored_format_subst (width, signature) -> Format_subst (width, signature, rest)
  | Ignored_reader -> Reader rest
  | Ignored_scan_char_set (width, members) -> Scan_char_set (width, members, rest)
  | Ignored_scan_get_counter counter -> Scan_get_counter (counter, rest)
  | Ignored_scan_next_char -> Scan_next_char rest

(* ---- Sets of characters, with a bit for each byte ---- *)

let empty_set () : bytes = Bytes.make 32 '\000'

let add_member (members : bytes) (char : char) : unit =
  let code = int_of_char char in
  Bytes.set_uint8 members (code / 8) (Bytes.get_uint8 members (code / 8) lor (1 lsl (code mod 8)))

let is_member (members : string) (char : char) : bool =
  let code = int_of_char char in
  int_of_char members.[code / 8] land (1 lsl (code mod 8)) <> 0

let complement (members : string) : string =
  String.map (fun byte -> char_of_int (255 - int_of_char byte)) members
