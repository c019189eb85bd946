(* From the tree of a format back to text. *)

open CamlinternalFormatBasics
open Mlc_format_tree

(* A conversion's flags and letter. *)
let int_style (kind : int_conv) : string =
  match kind with
  | Int_d -> "d" | Int_pd -> "+d" | Int_sd -> " d" | Int_Cd -> "#d"
  | Int_i -> "i" | Int_pi -> "+i" | Int_si -> " i" | Int_Ci -> "#i"
  | Int_x -> "x" | Int_Cx -> "#x"
  | Int_X -> "X" | Int_CX -> "#X"
  | Int_o -> "o" | Int_Co -> "#o"
  | Int_u -> "u" | Int_Cu -> "#u"

let[@inline never] float_style ((sign, kind) : float_conv) : string =
  let unsigned =
    match kind with
    | Float_f -> "f" | Float_e -> "e" | Float_E -> "E" | Float_g -> "g" | Float_G -> "G"
    | Float_F -> "F" | Float_h -> "h" | Float_H -> "H" | Float_CF -> "#F"
  in
  match sign with
  | Float_flag_ -> unsigned
  | Float_flag_p -> "+" ^ unsigned
  | Float_flag_s -> " " ^ unsigned

let letter (style : string) : char = style.[String.length style - 1]
let alignment (side : padty) : string = match side with Left -> "-" | Right -> "" | Zeros -> "0"

let counter_letter (counter : counter) : char =
  match counter with Line_counter -> 'l' | Char_counter -> 'n' | Token_counter -> 'N'

let[@inline never] of_directive (directive : formatting_lit) : string =
  match directive with
  | Close_box -> "@]"
  | Close_tag -> "@}"
  | Break (text, _, _) | Magic_size (text, _) -> text
  | FFlush -> "@?"
  | Force_newline -> "@\n"
  | Flush_newline -> "@."
  | Escaped_at -> "@@"
  | Escaped_percent -> "@%"
  | Scan_indic char -> "@" ^ String.make 1 char

let[@inline never] rec of_signature (signature : signature) : string =
  let rec words = function
    | Char_ty rest -> "%c" :: words rest
    | String_ty rest -> "%s" :: words rest
    | Int_ty rest -> "%i" :: words rest
    | Int32_ty rest -> "%li" :: words rest
    | Nativeint_ty rest -> "%ni" :: words rest
    | Int64_ty rest -> "%Li" :: words rest
    | Float_ty rest -> "%f" :: words rest
    | Bool_ty rest -> "%B" :: words rest
    | Format_arg_ty (inner, rest) -> "%{" :: of_signature inner :: "%}" :: words rest
    | Format_subst_ty (inner, _, rest) -> "%(" :: of_signature inner :: "%)" :: words rest
    | Alpha_ty rest -> "%a" :: words rest
    | Theta_ty rest -> "%t" :: words rest
    | Any_ty rest -> "%?" :: words rest
    | Reader_ty rest -> "%r" :: words rest
    | Ignored_reader_ty rest -> "%_r" :: words rest
    | End_of_fmtty -> []
  in
  String.concat "" (words signature)

open struct
  (* A [\]] goes first and a [-] last, unless it is inside a range. *)
  let[@inline never] of_set (members : string) : string =
    let is_negated = is_member members '\000' in
    let members = if is_negated then complement members else members in
    let has code = code < 256 && is_member members (char_of_int code) in
    let is_special code = code = Char.code ']' || code = Char.code '-' in
    let member code =
      match char_of_int code with '%' -> "%%" | '@' -> "%@" | char -> String.make 1 char
    in
    let if_at_edge char =
      let code = Char.code char in
      if has code && not (has (code - 1) && has (code + 1)) then member code else ""
    in
    let rec run_end code = if has (code + 1) then run_end (code + 1) else code in
    let rec runs first =
      if first > 255 then ""
      else if is_special first || not (has first) then runs (first + 1)
      else
        let last = run_end first in
        let ending =
          if last > first + 1 then "-" ^ member last
          else if last = first || is_special last then ""
          else member last
        in
        member first ^ ending ^ runs (last + 1)
    in
    (if is_negated then "[^" else "[") ^ if_at_edge ']' ^ runs 1 ^ if_at_edge '-' ^ "]"

  let of_width (width : int option) : string = Option.fold width ~none:"" ~some:string_of_int

  let[@inline never] of_padding (padding : padding) : string =
    match padding with
    | No_padding -> ""
    | Lit_padding (side, width) -> alignment side ^ string_of_int width
    | Arg_padding side -> alignment side ^ "*"

  let[@inline never] of_number (style : string) (padding : padding) (precision : precision)
      (size : string) : string =
    let digits =
      match precision with
      | No_precision -> ""
      | Lit_precision count -> "." ^ string_of_int count
      | Arg_precision -> ".*"
    in
    let flags = String.sub style 0 (String.length style - 1) in
    flags ^ of_padding padding ^ digits ^ size ^ String.make 1 (letter style)

  let escaped (text : string) : string = String.concat "%%" (String.split_on_char '%' text)
end

let[@inline never] of_tree (tree : tree) : string =
  (* [start] is "%" or "%_". *)
  let rec words start tree =
    let conversion text rest = start :: text :: words "%" rest in
    let plain text rest = text :: words "%" rest in
    match tree with
    | Char rest -> conversion "c" rest
    | Caml_char rest -> conversion "C" rest
    | String (padding, rest) -> conversion (of_padding padding ^ "s") rest
    | Caml_string (padding, rest) -> conversion (of_padding padding ^ "S") rest
    | Int (kind, padding, digits, rest) ->
        conversion (of_number (int_style kind) padding digits "") rest
    | Int32 (kind, padding, digits, rest) ->
        conversion (of_number (int_style kind) padding digits "l") rest
    | Nativeint (kind, padding, digits, rest) ->
        conversion (of_number (int_style kind) padding digits "n") rest
    | Int64 (kind, padding, digits, rest) ->
        conversion (of_number (int_style kind) padding digits "L") rest
    | Float (kind, padding, digits, rest) ->
        conversion (of_number (float_style kind) padding digits "") rest
    | Bool (padding, rest) -> conversion (of_padding padding ^ "B") rest
    | Flush rest -> plain "%!" rest
    | String_literal (text, rest) -> plain (escaped text) rest
    | Char_literal (char, rest) -> plain (escaped (String.make 1 char)) rest
    | Format_arg (width, inner, rest) ->
        conversion (of_width width ^ "{" ^ of_signature inner ^ "%}") rest
    | Format_subst (width, inner, rest) ->
        conversion (of_width width ^ "(" ^ of_signature inner ^ "%)") rest
    | Alpha rest -> conversion "a" rest
    | Theta rest -> conversion "t" rest
    | Formatting_lit (directive, rest) -> plain (escaped (of_directive directive)) rest
    | Formatting_gen (Open_tag description, rest) -> "@{" :: plain description.text rest
    | Formatting_gen (Open_box description, rest) -> "@[" :: plain description.text rest
    | Reader rest -> conversion "r" rest
    | Scan_char_set (width, members, rest) -> conversion (of_width width ^ of_set members) rest
    | Scan_get_counter (counter, rest) -> conversion (String.make 1 (counter_letter counter)) rest
    | Scan_next_char rest -> conversion "0c" rest
    | Ignored_param (ignored, rest) -> words "%_" (heeded ignored rest)
    | Custom (Custom_zero, _, rest) -> words "%" rest
    | Custom (Custom_succ arity, convert, rest) -> conversion "?" (Custom (arity, convert, rest))
    | End_of_format -> []
  in
  String.concat "" (words "%" tree)
