(* Printing by the tree of a format. [collect] takes the arguments one by one and notes what to
   print; [replay] then makes the calls into Mlc_format that a literal would have. *)

open CamlinternalFormatBasics
open Mlc_format_tree

type ('b, 'c) acc_formatting_gen = Acc_open_tag of ('b, 'c) acc | Acc_open_box of ('b, 'c) acc

(* The last piece is outermost. *)
and ('b, 'c) acc =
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

type notes = (value, value) acc

open struct
  module Text = Mlc_format_text

  let int_argument (continue : int -> value) : value = retype continue
  let aligned (side : padty) (style : string) : string =
    if side = Right then style else Text.alignment side ^ style

  let quoted_char (char : char) : string = Mlc_format.quoted_char char; Mlc_format.take ()
end

(* Takes the arguments of [signature], and drops them. *)
let[@inline never] rec skip (signature : signature) (continue : unit -> value) : value =
  let one rest = retype (fun (_ : value) -> skip rest continue) in
  match signature with
  | Char_ty rest | String_ty rest | Int_ty rest | Int32_ty rest | Nativeint_ty rest | Int64_ty rest
  | Float_ty rest | Bool_ty rest | Format_arg_ty (_, rest) | Theta_ty rest | Any_ty rest
  | Reader_ty rest ->
      one rest
  | Alpha_ty rest -> one (Any_ty rest)
  | Format_subst_ty (inner, _, rest) -> one (append_signature inner rest)
  | Ignored_reader_ty rest -> skip rest continue
  | End_of_fmtty -> continue ()

let[@inline never] rec collect (make : maker) (finish : notes -> value) (notes : notes)
    (tree : tree) : value =
  let[@inline] go_on notes rest = collect make finish notes rest in
  let[@inline] text text rest = go_on (Acc_data_string (notes, text)) rest in
  let[@inline] refuse letter rest =
    go_on (Acc_invalid_arg (notes, "Printf: bad conversion %" ^ letter)) rest
  in
  let[@inline] convert (write : string -> int -> int -> value -> unit) style padding digits rest =
    converted make finish notes write style padding digits rest
  in
  let[@inline] number write =
   fun style width digits (argument : value) -> write style width digits (retype argument)
  in
  let[@inline] padded write =
   fun style width (_ : int) (argument : value) -> write style width (retype argument)
  in
  match tree with
  | End_of_format -> finish notes
  | String_literal (text, rest) -> go_on (Acc_string_literal (notes, text)) rest
  | Char_literal (char, rest) -> go_on (Acc_char_literal (notes, char)) rest
  | Formatting_lit (directive, rest) -> go_on (Acc_formatting_lit (notes, directive)) rest
  | Flush rest -> go_on (Acc_flush notes) rest
  | Char rest | Scan_next_char rest -> retype (fun char -> go_on (Acc_data_char (notes, char)) rest)
  | Caml_char rest -> retype (fun char -> text (quoted_char char) rest)
  | String (No_padding, rest) -> retype (fun string -> text string rest)
  | Int ((Int_d | Int_i), No_padding, No_precision, rest) ->
      int_argument (fun number -> text (string_of_int number) rest)
  | String (padding, rest) ->
      convert (padded Mlc_format.padded_string) "s" padding No_precision rest
  | Caml_string (padding, rest) ->
      convert (padded Mlc_format.padded_string) "S" padding No_precision rest
  | Bool (padding, rest) -> convert (padded Mlc_format.bool) "B" padding No_precision rest
  | Int (kind, padding, digits, rest) ->
      convert (number Mlc_format.int) (Text.int_style kind) padding digits rest
  | Int32 (kind, padding, digits, rest) ->
      convert (number Mlc_format.int32) (Text.int_style kind) padding digits rest
  | Nativeint (kind, padding, digits, rest) ->
      convert (number Mlc_format.nativeint) (Text.int_style kind) padding digits rest
  | Int64 (kind, padding, digits, rest) ->
      convert (number Mlc_format.int64) (Text.int_style kind) padding digits rest
  | Float (kind, padding, digits, rest) ->
      convert (number Mlc_format.float) (Text.float_style kind) padding digits rest
  | Scan_get_counter (_, rest) -> go_on notes (Int (Int_u, No_padding, No_precision, rest))
  | Alpha rest ->
      retype (fun (printer : value -> value -> value) (argument : value) ->
          go_on (Acc_delay (notes, fun device -> printer device argument)) rest)
  | Theta rest -> retype (fun printer -> go_on (Acc_delay (notes, printer)) rest)
  | Custom (arity, start, rest) ->
      let rec apply arity (partial : value) =
        match arity with
        | Custom_zero -> text (retype partial) rest
        | Custom_succ arity ->
            retype (fun (argument : value) -> apply arity (retype partial argument))
      in
      apply arity (start ())
  | Format_arg (_, inner, rest) -> retype (fun (_ : value) -> text (Text.of_signature inner) rest)
  | Format_subst (_, _, rest) ->
      retype (fun (inner : format) ->
          go_on notes (append (Mlc_format_parse.tree_of make inner.source) rest))
  | Formatting_gen (((Open_tag description | Open_box description) as opening), rest) ->
      let opened inner =
        match opening with Open_tag _ -> Acc_open_tag inner | Open_box _ -> Acc_open_box inner
      in
      let finish_description inner = go_on (Acc_formatting_gen (notes, opened inner)) rest in
      collect make finish_description End_of_acc (Mlc_format_parse.tree_of make description.source)
  | Scan_char_set (_, _, rest) -> retype (fun (_ : value) -> refuse "[" rest)
  | Reader rest -> retype (fun (_ : value) -> refuse "r" rest)
  | Ignored_param (Ignored_format_subst (_, inner), rest) -> skip inner (fun () -> refuse "_" rest)
  | Ignored_param (_, rest) -> refuse "_" rest

(* Takes a width and a precision for each [*], and then the value to [write]. *)
and[@inline never] converted (make : maker) (finish : notes -> value) (notes : notes)
    (write : string -> int -> int -> value -> unit) (style : string) (padding : padding)
    (precision : precision) (rest : tree) : value =
  let with_digits style width digits : value =
    retype (fun argument ->
        write style width digits argument;
        collect make finish (Acc_data_string (notes, Mlc_format.take ())) rest)
  in
  let with_width style width =
    match precision with
    | No_precision -> with_digits style width 0
    | Lit_precision digits -> with_digits ("." ^ style) width digits
    | Arg_precision -> int_argument (with_digits ("." ^ style) width)
  in
  match padding with
  | No_padding -> with_width style 0
  | Lit_padding (side, width) -> with_width (aligned side style) width
  | Arg_padding side -> int_argument (with_width (aligned side style))

open struct
  let meaning (directive : formatting_lit) : Mlc_types.directive =
    match directive with
    | Close_box -> Close_box
    | Close_tag -> Close_tag
    | Break (_, width, offset) -> Break (width, offset)
    | FFlush -> Flush
    | Force_newline -> Force_newline
    | Flush_newline -> Flush_newline
    | Magic_size _ -> End_text
    | Escaped_at -> Escaped '@'
    | Escaped_percent -> Escaped '%'
    | Scan_indic char -> Unknown char
end

let rec replay (notes : ('b, 'c) acc) (sink : ('b, 'c) Mlc_types.sink) : unit =
  let end_text earlier =
    match earlier with
    | Acc_formatting_lit (_, Magic_size (_, size)) -> sink.direct "" (Sized_text size)
    | _ -> sink.end_piece ()
  in
  let opening text description (directive : Mlc_types.directive) =
    (match description with
    | End_of_acc -> sink.direct text End_text
    | Acc_string_literal (End_of_acc, plain) -> sink.direct text End_text; Mlc_format.string plain
    | _ ->
        sink.direct text Open_description;
        replay description sink;
        sink.direct "" Close_description);
    sink.direct "" directive
  in
  match notes with
  | End_of_acc -> ()
  | Acc_string_literal (earlier, text) | Acc_data_string (earlier, text) ->
      replay earlier sink; Mlc_format.string text; end_text earlier
  | Acc_char_literal (earlier, char) | Acc_data_char (earlier, char) ->
      replay earlier sink; Mlc_format.char char; end_text earlier
  | Acc_formatting_lit (earlier, directive) ->
      replay earlier sink; sink.direct (Text.of_directive directive) (meaning directive)
  | Acc_formatting_gen (earlier, Acc_open_tag tag) -> replay earlier sink; opening "@{" tag Open_tag
  | Acc_formatting_gen (earlier, Acc_open_box box) -> replay earlier sink; opening "@[" box Open_box
  | Acc_delay (earlier, printer) -> replay earlier sink; sink.call printer
  | Acc_flush earlier -> replay earlier sink; Mlc_format.flush sink
  | Acc_invalid_arg (earlier, cause) -> replay earlier sink; sink.call (fun _ -> invalid_arg cause)

(* The printing half of a format. *)
let[@inline never] half (make : maker) (tree : tree)
    (continue : ((value, value) Mlc_types.sink -> unit) -> value) : value =
  collect make (fun notes -> continue (fun sink -> replay notes sink)) End_of_acc tree
