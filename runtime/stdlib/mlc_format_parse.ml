(* Reads the text of a format while the program runs, with OCaml's messages. Unless it is strict, it
   passes over flags that make no sense, which a literal may not have. *)

open CamlinternalFormatBasics
open Mlc_format_tree

type reader = {
  text : string;
  mutable place : int;
  mutable limit : int;
  is_strict : bool;
  make : maker;
}

(* What comes between a [%], which is at [start], and its letter. *)
type options = {
  start : int;
  is_ignored : bool;
  flags : string;
  padding : padding;
  precision : precision;
}

open struct
  (* Quicker than String.contains on a few letters. *)
  let[@inline] contains (letters : string) (letter : char) : bool = String.exists (( = ) letter) letters

  (* ---- Failures ---- *)

  let[@inline never] invalid (reader : reader) (cause : string) : 'a =
    failwith (Printf.sprintf "invalid format %S: %s" reader.text cause)

  let[@inline never] invalid_at (reader : reader) (place : int) (cause : string) : 'a =
    invalid reader ("at character number " ^ string_of_int place ^ ", " ^ cause)

  let[@inline never] clash (reader : reader) (start : int) (what : string) (other : char) : 'a =
    let so_far = String.sub reader.text start (reader.place - start) in
    invalid_at reader start
      (Printf.sprintf "%s is incompatible with '%c' in sub-format %S" what other so_far)

  let clash_if_strict (reader : reader) (start : int) (what : string) (other : char) : unit =
    if reader.is_strict then clash reader start what other

  (* ---- Characters and numbers ---- *)

  let[@inline never] peek (reader : reader) : char =
    if reader.place < reader.limit then reader.text.[reader.place]
    else invalid_at reader reader.limit "unexpected end of format"

  let advance (reader : reader) : unit = reader.place <- reader.place + 1
  let next (reader : reader) : char = let char = peek reader in advance reader; char

  let is_at (reader : reader) (distance : int) (test : char -> bool) : bool =
    reader.place + distance < reader.limit && test reader.text.[reader.place + distance]

  let[@inline never] eat (reader : reader) (char : char) : bool =
    is_at reader 0 (( = ) char) && (advance reader; true)

  let[@inline never] since (reader : reader) (start : int) : string =
    String.sub reader.text start (reader.place - start)

  let is_digit (char : char) : bool = '0' <= char && char <= '9'

  let[@inline never] natural (reader : reader) : int =
    let number = ref 0 in
    while is_digit (peek reader) do
      number := (10 * !number) + Char.code (next reader) - Char.code '0';
      if !number > Sys.max_string_length then
        invalid reader
          (Printf.sprintf "integer %d is greater than the limit %d" !number Sys.max_string_length)
    done;
    !number

  (* ---- What follows a [%] ---- *)

  let flags (reader : reader) : string =
    let first = reader.place in
    while contains "0-+# " (peek reader) do
      if reader.is_strict && contains (since reader first) (peek reader) then
        invalid_at reader reader.place (Printf.sprintf "duplicate flag %C" (peek reader));
      advance reader
    done;
    since reader first

  let padding (reader : reader) (start : int) (flags : string) : padding =
    let has flag = contains flags flag in
    if has '-' && has '0' then clash_if_strict reader start "0" '-';
    let side = if has '-' then Left else if has '0' then Zeros else Right in
    if is_digit (peek reader) then Lit_padding (side, natural reader)
    else if eat reader '*' then Arg_padding side
    else if side = Left && reader.is_strict then
      invalid_at reader (reader.place - 1) "'-' without padding"
    else if side = Zeros then Lit_padding (Right, 0)
    else No_padding

  let[@inline never] options (reader : reader) (start : int) : options =
    let is_ignored = eat reader '_' in
    let flags = flags reader in
    let padding = padding reader start flags in
    let given = { start; is_ignored; flags; padding; precision = No_precision } in
    if not (eat reader '.') then given
    else
      match peek reader with
      | '*' -> advance reader; { given with precision = Arg_precision }
      | char when reader.is_strict && not (is_digit char) ->
          invalid_at reader (reader.place - 1) "'.' without precision"
      | _ ->
          let flags = if eat reader '-' then "-" ^ flags else (ignore (eat reader '+'); flags) in
          { given with flags; precision = Lit_precision (natural reader) }

  let has (options : options) (flag : char) : bool = contains options.flags flag

  (* The width of a conversion that can have no other kind of padding. *)
  let[@inline never] width (reader : reader) (options : options) (letter : char)
      (padding : padding) : int option =
    match padding with
    | No_padding -> None
    | Arg_padding _ -> clash reader options.start "'*'" letter
    | Lit_padding (Right, width) -> Some width
    | Lit_padding (side, width) ->
        clash_if_strict reader options.start (if side = Left then "'-'" else "'0'") letter;
        Some width

  let without_zeros (padding : padding) (object_to_zeros : unit -> unit) : padding =
    match padding with
    | Lit_padding (Zeros, width) -> object_to_zeros (); Lit_padding (Right, width)
    | Arg_padding Zeros -> object_to_zeros (); Arg_padding Right
    | _ -> padding

  (* To a string or a bool, a lone precision is a width. *)
  let[@inline never] text_padding (reader : reader) (options : options) (letter : char) : padding =
    let side = if has options '-' then Left else Right in
    match (options.padding, options.precision) with
    | No_padding, Lit_precision width -> Lit_padding (side, width)
    | No_padding, Arg_precision -> Arg_padding side
    | padding, _ ->
        without_zeros padding (fun () -> clash_if_strict reader options.start "0" letter)

  let[@inline never] int_kind (reader : reader) (options : options) (letter : char) : int_conv =
    let plus = has options '+' and space = has options ' ' and hash = has options '#' in
    let is_signed = letter = 'd' || letter = 'i' and is_decimal = contains "diu" letter in
    let refuse what other = clash_if_strict reader options.start what other in
    if hash && is_decimal && (plus || space) then refuse "'#'" letter;
    if plus && space then refuse "'+'" ' ';
    if (plus || space) && not is_signed then refuse (if space then "' '" else "'+'") letter;
    let choose plain with_plus with_space with_hash =
      if plus then with_plus else if space then with_space else if hash then with_hash else plain
    in
    match letter with
    | 'd' -> choose Int_d Int_pd Int_sd Int_Cd
    | 'i' -> choose Int_i Int_pi Int_si Int_Ci
    | 'u' -> choose Int_u Int_u Int_u Int_Cu
    | 'x' -> if hash then Int_Cx else Int_x
    | 'X' -> if hash then Int_CX else Int_X
    | _ -> if hash then Int_Co else Int_o

  let float_kind (reader : reader) (options : options) (letter : char) : float_conv =
    let plus = has options '+' and space = has options ' ' in
    if plus && space then clash_if_strict reader options.start "'+'" ' ';
    let sign = if plus then Float_flag_p else if space then Float_flag_s else Float_flag_ in
    match letter with
    | 'f' -> (sign, Float_f) | 'e' -> (sign, Float_e) | 'E' -> (sign, Float_E)
    | 'g' -> (sign, Float_g) | 'G' -> (sign, Float_G)
    | 'h' -> (sign, Float_h) | 'H' -> (sign, Float_H)
    | _ -> (sign, if has options '#' then Float_CF else Float_F)

  (* What follows [%\[]. A [\]] at the start, and a [-] at either end, are members. *)
  let char_set (reader : reader) : string =
    let member () =
      match next reader with
      | '%' when peek reader = '%' || peek reader = '@' -> next reader
      | '%' when peek reader <> ']' && peek reader <> '-' ->
          invalid reader
            ("'%' alone is not accepted in character sets, use %% instead at position "
            ^ string_of_int reader.place ^ ".")
      | char -> char
    in
    let is_negated = eat reader '^' and members = empty_set () in
    let rec ranges () =
      let first = member () in
      let is_range = (not (is_at reader 1 (( = ) ']'))) && eat reader '-' in
      let last = if is_range then member () else first in
      for code = Char.code first to Char.code last do add_member members (Char.chr code) done;
      if not (eat reader ']') then ranges ()
    in
    ranges ();
    if is_negated then complement (Bytes.to_string members) else Bytes.to_string members

  let[@inline never] refuse_unused (reader : reader) (options : options) (letter : char)
      (is_integer : bool) : unit =
    let is_among letters = contains letters letter and { start; is_ignored; _ } = options in
    let is_float = is_among "feEgGFhH" in
    if reader.is_strict then (
      let refuse flag =
        if has options flag then clash reader start (Printf.sprintf "%C" flag) letter
      in
      if not (is_integer || is_float) then String.iter refuse "+# ";
      if options.padding <> No_padding && not (is_integer || is_float || is_among "csSbB{([") then
        clash reader start "`padding'" letter;
      if options.precision <> No_precision && not (is_float || (is_integer && not is_ignored)) then
        clash reader start "`precision'" (if is_ignored then '_' else letter);
      if is_ignored && has options '+' then clash reader start "'+'" '_');
    if is_ignored && is_among (if reader.is_strict then "at@%!," else "at") then
      clash reader start "'_'" letter

  (* ---- What follows an [@] ---- *)

  (* Moves past from one to [most] numbers and a [>], if they are there. *)
  let[@inline never] numbers (reader : reader) (most : int) : int list =
    let first = reader.place in
    let rec more most =
      while eat reader ' ' do () done;
      if eat reader '>' then []
      else
        let sign = if eat reader '-' then -1 else 1 in
        if most = 0 || not (is_digit (peek reader)) then raise Exit;
        let number = sign * natural reader in
        number :: more (most - 1)
    in
    match more most with
    | _ :: _ as found -> found
    | [] | (exception (Exit | Failure _)) -> reader.place <- first; []

  let directive (reader : reader) (start : int) : formatting_lit =
    match next reader with
    | ']' -> Close_box
    | '}' -> Close_tag
    | ',' -> Break ("@,", 0, 0)
    | ' ' -> Break ("@ ", 1, 0)
    | '?' -> FFlush
    | '\n' -> Force_newline
    | '.' -> Flush_newline
    | '@' -> Escaped_at
    | '%' -> advance reader; Escaped_percent
    | ';' -> (
        match if eat reader '<' then numbers reader 2 else [] with
        | [ width; offset ] -> Break (since reader start, width, offset)
        | [ width ] -> Break (since reader start, width, 0)
        | _ -> reader.place <- start + 2; Break ("@;", 1, 0))
    | '<' -> (
        match numbers reader 1 with
        | [ size ] -> Magic_size (since reader start, size)
        | _ -> Scan_indic '<')
    | other -> Scan_indic other

  (* The trees of the literals that have been looked into, by their numbers. *)
  let literals : tree option array ref = ref [||]
end

(* ---- Whole formats ---- *)

(* Reads to the limit, or past [%}] or [%)] if that is the [closer]. *)
let[@inline never] rec pieces (reader : reader) (closer : char option) : tree =
  let start = reader.place in
  let is_closer char = char = '}' || char = ')' in
  if start = reader.limit then
    match closer with
    | None -> End_of_format
    | Some closer ->
        invalid reader
          (Printf.sprintf "unclosed sub-format, expected \"%%%c\" at character number %d" closer
             start)
  else
    match (next reader, closer) with
    | '%', Some closer when is_at reader 0 is_closer ->
        if eat reader closer then End_of_format
        else
          invalid_at reader reader.place
            (Printf.sprintf "character %C expected, read %C" closer (peek reader))
    | first, _ ->
        let[@inline never] piece = piece reader start first in
        piece (pieces reader closer)

(* Each piece is a function of what follows it. *)
and piece (reader : reader) (start : int) (first : char) : tree -> tree =
  let is_percent char = char = '%' in
  match first with
  | '%' -> conversion reader (options reader start)
  | '@' when reader.place = reader.limit
             || (peek reader = '%' && not (is_at reader 1 is_percent)) ->
      fun rest -> Char_literal ('@', rest)
  | '@' when peek reader = '[' || peek reader = '{' ->
      let is_box = next reader = '[' in
      let[@inline never] description = description reader in
      fun rest ->
        Formatting_gen ((if is_box then Open_box description else Open_tag description), rest)
  | '@' ->
      let directive = directive reader start in
      fun rest -> Formatting_lit (directive, rest)
  | _ ->
      while is_at reader 0 (fun char -> char <> '%' && char <> '@') do advance reader done;
      let text = since reader start in
      fun rest ->
        if String.length text = 1 then Char_literal (first, rest) else String_literal (text, rest)

(* The [<..>] that may follow [@\[] or [@{]. *)
and description (reader : reader) : format =
  let { text; place; limit; _ } = reader in
  let closing = if is_at reader 0 (( = ) '<') then String.index_from_opt text place '>' else None in
  reader.limit <- (match closing with Some last when last < limit -> last + 1 | _ -> place);
  let tree = pieces reader None in
  reader.limit <- limit;
  (* Absent descriptions share one string, as Marshal can see. *)
  reader.make tree (if reader.place = place then "" else since reader place)

and[@inline never] conversion (reader : reader) (options : options) : tree -> tree =
  let { start; is_ignored; padding; precision; _ } = options and letter = next reader in
  let is_int_letter char = contains "diuxXo" char in
  let is_sized = contains "lnL" letter && is_at reader 0 is_int_letter in
  let plain_width shown = width reader options (if is_ignored then '_' else shown) in
  let skip ignored rest = Ignored_param (ignored, rest) in
  let either ignored = if is_ignored then skip ignored else heeded ignored in
  let text ignored kept =
    let padding = text_padding reader options letter in
    if is_ignored then skip (ignored (plain_width letter padding)) else kept padding
  in
  let integer ignored kept =
    let kind = int_kind reader options (if is_sized then next reader else letter) in
    let object_to_zeros () = clash_if_strict reader start "precision" '0' in
    if is_ignored then skip (ignored kind (plain_width letter padding))
    else if precision = No_precision then kept kind padding
    else kept kind (without_zeros padding object_to_zeros)
  in
  let piece =
    match letter with
    | ',' -> Fun.id
    | '!' -> fun rest -> Flush rest
    | '%' | '@' -> fun rest -> Char_literal (letter, rest)
    | 'a' -> fun rest -> Alpha rest
    | 't' -> fun rest -> Theta rest
    | 'r' -> either Ignored_reader
    | 'C' -> either Ignored_caml_char
    | 'c' -> (
        match width reader options 'c' padding with
        | Some 0 -> either Ignored_scan_next_char
        | Some _ when reader.is_strict ->
            invalid_at reader reader.place "non-zero widths are unsupported for %c conversions"
        | _ -> either Ignored_char)
    | 's' -> text (fun width -> Ignored_string width) (fun padding rest -> String (padding, rest))
    | 'S' ->
        text
          (fun width -> Ignored_caml_string width)
          (fun padding rest -> Caml_string (padding, rest))
    | 'b' | 'B' -> text (fun width -> Ignored_bool width) (fun padding rest -> Bool (padding, rest))
    | 'd' | 'i' | 'u' | 'x' | 'X' | 'o' ->
        integer
          (fun kind width -> Ignored_int (kind, width))
          (fun kind padding rest -> Int (kind, padding, precision, rest))
    | 'l' when is_sized ->
        integer
          (fun kind width -> Ignored_int32 (kind, width))
          (fun kind padding rest -> Int32 (kind, padding, precision, rest))
    | 'n' when is_sized ->
        integer
          (fun kind width -> Ignored_nativeint (kind, width))
          (fun kind padding rest -> Nativeint (kind, padding, precision, rest))
    | 'L' when is_sized ->
        integer
          (fun kind width -> Ignored_int64 (kind, width))
          (fun kind padding rest -> Int64 (kind, padding, precision, rest))
    | 'l' -> either (Ignored_scan_get_counter Line_counter)
    | 'n' -> either (Ignored_scan_get_counter Char_counter)
    | 'L' | 'N' -> either (Ignored_scan_get_counter Token_counter)
    | 'f' | 'e' | 'E' | 'g' | 'G' | 'F' | 'h' | 'H' -> (
        let kind = float_kind reader options letter in
        match precision with
        | _ when not is_ignored -> fun rest -> Float (kind, padding, precision, rest)
        | No_precision -> skip (Ignored_float (plain_width letter padding, None))
        | Lit_precision digits -> skip (Ignored_float (plain_width letter padding, Some digits))
        | Arg_precision -> clash reader start "'*'" '_')
    | '[' ->
        let width = plain_width letter padding in
        either (Ignored_scan_char_set (width, char_set reader))
    | '{' ->
        let width = plain_width letter padding in
        either (Ignored_format_arg (width, signature_of reader.make (pieces reader (Some '}'))))
    | '(' ->
        let width = plain_width letter padding in
        either (Ignored_format_subst (width, signature_of reader.make (pieces reader (Some ')'))))
    | '-' | '+' | '#' | ' ' | '_' ->
        invalid_at reader start
          (Printf.sprintf "flag %C is only allowed after the '%%', before padding and precision"
             letter)
    | _ ->
        invalid_at reader (reader.place - 1) (Printf.sprintf "invalid conversion \"%%%c\"" letter)
  in
  (* OCaml reports a fault further on before this one. *)
  let here = { reader with place = reader.place } in
  fun rest -> refuse_unused here options letter (is_sized || is_int_letter letter); piece rest

and[@inline never] parse (make : maker) ~(is_strict : bool) (text : string) : tree =
  pieces { text; place = 0; limit = String.length text; is_strict; make } None

and[@inline never] tree_of (make : maker) (source : Mlc_types.source) : tree =
  match source with
  | Tree tree -> retype tree
  | Joined (first, second) -> append (tree_of make first) (tree_of make second)
  | Literal (number, text) -> (
      let known = !literals in
      let known =
        if number < Array.length known then known
        else Array.append known (Array.make (number + 1) None)
      in
      literals := known;
      match known.(number) with
      | Some tree -> tree
      | None ->
          let tree = parse make ~is_strict:false text in
          known.(number) <- Some tree;
          tree)

and[@inline never] signature_of (make : maker) (tree : tree) : signature =
  let starred padding precision rest =
    let rest = if precision = Arg_precision then Int_ty rest else rest in
    match padding with Arg_padding _ -> Int_ty rest | _ -> rest
  in
  let rec walk = function
    | Char rest | Caml_char rest | Scan_next_char rest -> Char_ty (walk rest)
    | String (padding, rest) | Caml_string (padding, rest) ->
        starred padding No_precision (String_ty (walk rest))
    | Int (_, padding, digits, rest) -> starred padding digits (Int_ty (walk rest))
    | Int32 (_, padding, digits, rest) -> starred padding digits (Int32_ty (walk rest))
    | Nativeint (_, padding, digits, rest) -> starred padding digits (Nativeint_ty (walk rest))
    | Int64 (_, padding, digits, rest) -> starred padding digits (Int64_ty (walk rest))
    | Float (_, padding, digits, rest) -> starred padding digits (Float_ty (walk rest))
    | Bool (padding, rest) -> starred padding No_precision (Bool_ty (walk rest))
    | Format_arg (_, inner, rest) -> Format_arg_ty (inner, walk rest)
    | Format_subst (_, inner, rest) -> Format_subst_ty (inner, inner, walk rest)
    | Alpha rest -> Alpha_ty (walk rest)
    | Theta rest -> Theta_ty (walk rest)
    | Reader rest -> Reader_ty (walk rest)
    | Scan_char_set (_, _, rest) -> String_ty (walk rest)
    | Scan_get_counter (_, rest) -> Int_ty (walk rest)
    | Formatting_gen ((Open_tag description | Open_box description), rest) ->
        append_signature (walk (tree_of make description.source)) (walk rest)
    | Ignored_param (Ignored_format_subst (_, inner), rest) -> append_signature inner (walk rest)
    | Ignored_param (Ignored_reader, rest) -> Ignored_reader_ty (walk rest)
    | Custom (Custom_succ arity, convert, rest) -> Any_ty (walk (Custom (arity, convert, rest)))
    | Flush rest | String_literal (_, rest) | Char_literal (_, rest) | Formatting_lit (_, rest)
    | Ignored_param (_, rest) | Custom (Custom_zero, _, rest) ->
        walk rest
    | End_of_format -> End_of_fmtty
  in
  walk tree

let[@inline never] has_signature (make : maker) (tree : tree) (wanted : signature) : bool =
  Mlc_format_text.(of_signature (signature_of make tree) = of_signature wanted)

(* The format that [text] spells, if it takes the [wanted] arguments, as the [model] does. *)
let[@inline never] parse_as (make : maker) (wanted : signature) (model : string) (text : string)
    : format =
  let tree = parse make ~is_strict:false text in
  if has_signature make tree wanted then make tree text
  else failwith (Printf.sprintf "bad input: format type mismatch between %S and %S" text model)
