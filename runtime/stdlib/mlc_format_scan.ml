(* Scanning by the tree of a format, with the calls into Mlc_scan that a literal would make. *)

open CamlinternalFormatBasics
open Mlc_format_tree

open struct
  module Text = Mlc_format_text
  module Parse = Mlc_format_parse

  type scanner = Mlc_types.scanner

  let rec count_readers (signature : signature) : int =
    match signature with
    | Reader_ty rest | Ignored_reader_ty rest -> 1 + count_readers rest
    | Format_subst_ty (inner, _, rest) -> count_readers inner + count_readers rest
    | Char_ty rest | String_ty rest | Int_ty rest | Int32_ty rest | Nativeint_ty rest
    | Int64_ty rest | Float_ty rest | Bool_ty rest | Format_arg_ty (_, rest) | Alpha_ty rest
    | Theta_ty rest | Any_ty rest ->
        count_readers rest
    | End_of_fmtty -> 0

  let limit (width : int option) : int = Option.value width ~default:max_int

  let width (scanner : scanner) (padding : padding) : int =
    match padding with
    | No_padding -> max_int
    | Lit_padding (Left, _) -> Mlc_scan.refuse scanner '-'
    | Lit_padding (_, width) -> width
    | Arg_padding _ -> Mlc_scan.refuse scanner '*'

  let digits (scanner : scanner) (precision : precision) : int =
    match precision with
    | No_precision -> max_int
    | Lit_precision count -> count
    | Arg_precision -> Mlc_scan.refuse scanner '*'

  (* In [%s@c] and [%\[..\]@c], the [c] ends the token. The rest of its directive is plain text. *)
  let stopper (directive : formatting_lit) (rest : tree) : char * tree =
    let text = Text.of_directive directive in
    (text.[1], String_literal (String.sub text 2 (String.length text - 2), rest))

  let bracket (opening : opening) : char = match opening with Open_tag _ -> '{' | Open_box _ -> '['
end

(* Reads a format that is written as a string literal. *)
let[@inline never] format (make : maker) (scanner : scanner) (width : int) (wanted : signature)
    (model : string) : format =
  let text = Mlc_scan.quoted_string scanner width in
  try Parse.parse_as make wanted model text
  with Failure cause -> raise (Mlc_scan.Scan_failure cause)

(* The values that [tree] reads, in order. *)
let[@inline never] read (make : maker) (scanner : scanner) (readers : (unit -> value) list)
    (tree : tree) : value list =
  let readers = Queue.of_seq (List.to_seq readers) in
  let described (Open_tag description | Open_box description) rest =
    append (Parse.tree_of make description.source) rest
  in
  let inner_format width wanted =
    format make scanner (limit width) wanted (Text.of_signature wanted)
  in
  let rec walk tree : value list =
    match tree with
    | End_of_format -> []
    | String_literal (text, rest) -> Mlc_scan.literal scanner text; walk rest
    | Char_literal (char, rest) -> Mlc_scan.literal_char scanner char; walk rest
    | Formatting_lit (directive, rest) -> walk (String_literal (Text.of_directive directive, rest))
    | Formatting_gen (opening, rest) ->
        walk (Char_literal ('@', Char_literal (bracket opening, described opening rest)))
    | Flush rest -> Mlc_scan.end_of_input scanner; walk rest
    | Char rest -> keep (retype (Mlc_scan.char scanner)) rest
    | Caml_char rest -> keep (retype (Mlc_scan.quoted_char scanner)) rest
    | Scan_next_char rest -> keep (retype (Mlc_scan.next_char scanner)) rest
    | String (padding, Formatting_lit (directive, rest)) -> until padding (stopper directive rest)
    | String (padding, Formatting_gen (opening, rest)) ->
        until padding (bracket opening, described opening rest)
    | String (padding, rest) -> keep (retype (Mlc_scan.word scanner (width scanner padding))) rest
    | Caml_string (padding, rest) ->
        keep (retype (Mlc_scan.quoted_string scanner (width scanner padding))) rest
    | Scan_char_set (width, members, Formatting_lit (directive, rest)) ->
        let stop, rest = stopper directive rest in
        keep (retype (Mlc_scan.set_until scanner (limit width) members stop)) rest
    | Scan_char_set (width, members, rest) ->
        keep (retype (Mlc_scan.set scanner (limit width) members)) rest
    | Int (kind, padding, precision, rest) ->
        integer (fun letter width -> retype (Mlc_scan.int scanner letter width)) kind padding
          precision rest
    | Int32 (kind, padding, precision, rest) ->
        integer (fun letter width -> retype (Mlc_scan.int32 scanner letter width)) kind padding
          precision rest
    | Nativeint (kind, padding, precision, rest) ->
        integer (fun letter width -> retype (Mlc_scan.nativeint scanner letter width)) kind padding
          precision rest
    | Int64 (kind, padding, precision, rest) ->
        integer (fun letter width -> retype (Mlc_scan.int64 scanner letter width)) kind padding
          precision rest
    | Float (kind, padding, precision, rest) ->
        let width = width scanner padding in
        let digits = digits scanner precision in
        let number =
          match Text.letter (Text.float_style kind) with
          | ('F' | 'h' | 'H') as letter -> Mlc_scan.float_literal scanner letter width digits
          | _ -> Mlc_scan.float scanner width digits
        in
        keep (retype number) rest
    | Bool (padding, rest) ->
        ignore (width scanner padding);
        keep (retype (Mlc_scan.bool scanner)) rest
    | Scan_get_counter (counter, rest) ->
        keep (retype (Mlc_scan.counter scanner (Text.counter_letter counter))) rest
    | Reader rest -> keep (Queue.take readers ()) rest
    | Format_arg (width, wanted, rest) -> keep (retype (inner_format width wanted)) rest
    | Format_subst (width, wanted, rest) ->
        let inner = inner_format width wanted in
        keep (retype inner) (append (Parse.tree_of make inner.source) rest)
    | Ignored_param (ignored, rest) -> List.tl (walk (heeded ignored rest))
    | Alpha _ -> Mlc_scan.refuse scanner 'a'
    | Theta _ -> Mlc_scan.refuse scanner 't'
    | Custom _ -> invalid_arg "scanf: bad conversion \"%?\" (custom converter)"
  and keep (value : value) rest = value :: walk rest
  and until padding (stop, rest) =
    keep (retype (Mlc_scan.string_until scanner (width scanner padding) stop)) rest
  and integer (scan : char -> int -> value) kind padding precision rest =
    let width = width scanner padding in
    ignore (digits scanner precision);
    keep (scan (Text.letter (Text.int_style kind)) width) rest
  in
  walk tree

(* The scanning half of a format. *)
let[@inline never] half (make : maker) (tree : tree)
    (continue : (scanner -> value -> value -> value) -> value) : value =
  let scan readers scanner device =
    let readers = List.rev_map (fun (reader : value -> value) () -> reader device) readers in
    let values = read make scanner readers tree in
    fun receiver -> List.fold_left (fun partial value -> retype partial value) receiver values
  in
  let rec take_readers count readers : value =
    if count = 0 then continue (scan readers)
    else retype (fun reader -> take_readers (count - 1) (reader :: readers))
  in
  take_readers (count_readers (Parse.signature_of make tree)) []
