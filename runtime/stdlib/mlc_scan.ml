(* What the scanning half of a format string calls; src/typing/format/ makes the calls.

   A scanner's unread input is its window from [next] to [limit], then whatever [refill] gives. A
   conversion copies characters to the scanner's token, and then converts the token. A [width] is
   how many more characters it may read; the steps of a conversion return what is left of it.
   As in OCaml, a width that a step oversteps is no longer a limit. *)

open Mlc_types

exception Scan_failure of string

open struct
  external length : bytes -> int = "%array_length"
  external create : int -> bytes = "%array_create"
  external as_string : bytes -> string = "%identity"
  external as_bytes : string -> bytes = "%identity"
  external char_of_code : int -> char = "%convert"
  external to_int : int64 -> int = "%convert"
  external to_int32 : int64 -> int32 = "%convert"
  external to_nativeint : int64 -> nativeint = "%convert"
  external parse_integer : bytes -> int -> int -> int64 = "mlc_parse_integer"
  external parse_float : bytes -> int -> float = "mlc_parse_float"
  external parse_succeeded : unit -> bool = "mlc_parse_succeeded"

  let[@inline] get (bytes : bytes) (index : int) : char = Mlc_racy.get_byte bytes index
  let[@inline] set (bytes : bytes) (index : int) (c : char) : unit = Mlc_racy.set_byte bytes index c
end

(* ---- Input ---- *)

let make (name : string) (window : bytes) (limit : int) (refill : bytes -> int)
    (close : unit -> unit) : scanner =
  { name; window; next = 0; limit; peeked = -1; chars_before = 0; lines_before = 0; tokens = 0;
    token = create 32; token_length = 0; is_exhausted = false; refill; close }

let chars_read (scanner : scanner) : int = scanner.chars_before + scanner.next

(* OCaml's counts of lines, and its beginning of input, take in a character that it has only seen. *)
let seen (scanner : scanner) : int = min scanner.limit (max scanner.next (scanner.peeked + 1))

let lines_read (scanner : scanner) : int =
  let lines = ref scanner.lines_before in
  for index = 0 to seen scanner - 1 do
    if get scanner.window index = '\n' then incr lines
  done;
  !lines

let[@inline never] refill (scanner : scanner) : bool =
  if not scanner.is_exhausted then (
    scanner.lines_before <- lines_read scanner;
    scanner.chars_before <- chars_read scanner;
    scanner.next <- 0;
    scanner.limit <- 0;
    scanner.peeked <- 0;
    scanner.limit <- scanner.refill scanner.window;
    scanner.is_exhausted <- scanner.limit = 0);
  not scanner.is_exhausted

let[@inline] has_more (scanner : scanner) : bool =
  scanner.peeked <- scanner.next;
  scanner.next < scanner.limit || refill scanner

open struct
  (* Only after [has_more]. *)
  let[@inline] current (scanner : scanner) : char = get scanner.window scanner.next
  let[@inline] advance (scanner : scanner) : unit = scanner.next <- scanner.next + 1

  let peek (scanner : scanner) : char =
    if has_more scanner then current scanner else raise End_of_file

  let[@inline] is_next (scanner : scanner) (test : char -> bool) : bool =
    has_more scanner && test (current scanner)

  (* ---- Failures ---- *)

  let fail (message : string) : 'a = raise (Scan_failure message)

  let quoted (char : char) : string =
    Mlc_format.quoted_char char;
    Mlc_format.take ()

  let[@inline never] fail_at (before : string) (char : char) (after : string) : 'a =
    fail (before ^ quoted char ^ after)

  let[@inline never] fail_inside (what : string) (cause : string) : 'a =
    fail ("scanning of " ^ what ^ " failed: " ^ cause)

  let check_width (what : string) (width : int) : unit =
    if width = 0 then fail_inside what "the specified length was too short for token"

  (* ---- Tokens ---- *)

  let start_token (scanner : scanner) : unit = scanner.token_length <- 0

  let[@inline never] grow_token (scanner : scanner) : unit =
    let larger = create (2 * length scanner.token) in
    Mlc_racy.blit scanner.token 0 larger 0 scanner.token_length;
    scanner.token <- larger

  let add (scanner : scanner) (char : char) : unit =
    if scanner.token_length = length scanner.token then grow_token scanner;
    set scanner.token scanner.token_length char;
    scanner.token_length <- scanner.token_length + 1

  let keep (scanner : scanner) (width : int) : int =
    add scanner (current scanner);
    advance scanner;
    width - 1

  (* The inner loop takes all that the window holds and the token has room for, in registers. *)
  let[@inline] keep_while (scanner : scanner) (width : int) (test : char -> bool) : int =
    let width = ref width and may_go_on = ref true in
    while !may_go_on && !width <> 0 && has_more scanner do
      if scanner.token_length = length scanner.token then grow_token scanner;
      let { window; next; limit; token; token_length; _ } = scanner in
      let room = min (limit - next) (length token - token_length) in
      let most = if !width > 0 then min room !width else room in
      let count = ref 0 in
      while !count < most && test (get window (next + !count)) do
        set token (token_length + !count) (get window (next + !count));
        incr count
      done;
      may_go_on := !count = most;
      scanner.next <- next + !count;
      if not !may_go_on then scanner.peeked <- scanner.next;
      scanner.token_length <- token_length + !count;
      width := !width - !count
    done;
    !width

  let counted (scanner : scanner) (value : 'a) : 'a =
    scanner.tokens <- scanner.tokens + 1;
    value

  let[@inline] parse_token (scanner : scanner) (parse : bytes -> int -> 'a) : 'a =
    let { token; token_length; _ } = scanner in
    Mlc_racy.require_range token 0 token_length;
    counted scanner (parse token token_length)

  let largest_kept_token : int = 4096

  let token_string (scanner : scanner) : string =
    let text = create scanner.token_length in
    Mlc_racy.blit scanner.token 0 text 0 (length text);
    if length scanner.token > largest_kept_token then scanner.token <- create 32;
    counted scanner (as_string text)

  let is_blank (char : char) : bool = char = ' ' || char = '\n' || char = '\t' || char = '\r'

  let expect (scanner : scanner) (wanted : char) : unit =
    if peek scanner = wanted then advance scanner
    else fail_at "looking for " wanted (", found " ^ quoted (current scanner))

  (* ---- Digits ---- *)

  let digit_value (char : char) : int =
    match char with
    | '0' .. '9' -> int_of_char char - int_of_char '0'
    | 'a' .. 'f' -> int_of_char char - int_of_char 'a' + 10
    | 'A' .. 'F' -> int_of_char char - int_of_char 'A' + 10
    | _ -> 16

  let is_letter (lower_case : char) (char : char) : bool =
    int_of_char char lor 32 = int_of_char lower_case

  let sign (scanner : scanner) (width : int) : int =
    match peek scanner with '+' | '-' -> keep scanner width | _ -> width

  let[@inline never] any_digits (scanner : scanner) (base : int) (width : int) : int =
    if base = 10 then keep_while scanner width (function '0' .. '9' | '_' -> true | _ -> false)
    else keep_while scanner width (fun char -> digit_value char < base || char = '_')

  let[@inline never] some_digits (scanner : scanner) (base : int) (width : int) : int =
    check_width (if base = 10 then "decimal digits" else "digits") width;
    if digit_value (peek scanner) < base then any_digits scanner base width
    else
      fail_at "character " (current scanner)
        (match base with
        | 10 -> " is not a decimal digit"
        | 16 -> " is not a valid hexadecimal digit"
        | 8 -> " is not a valid octal digit"
        | _ -> " is not a valid binary digit")

  (* What follows the sign of %i, where the number names its own base. *)
  let prefixed_digits (scanner : scanner) (width : int) : int =
    if peek scanner <> '0' then some_digits scanner 10 width
    else
      let width = keep scanner width in
      if width = 0 || not (has_more scanner) then width
      else
        match current scanner with
        | 'x' | 'X' -> some_digits scanner 16 (keep scanner width)
        | 'o' -> some_digits scanner 8 (keep scanner width)
        | 'b' -> some_digits scanner 2 (keep scanner width)
        | _ -> any_digits scanner 10 width

  let[@inline] integer (scanner : scanner) (letter : char) (width : int) (bits : int)
      (failure : string) : int64 =
    let unsigned prefix base =
      add scanner '0'; add scanner prefix; some_digits scanner base width
    in
    start_token scanner;
    ignore
      (match letter with
      | 'd' -> some_digits scanner 10 (sign scanner width)
      | 'i' -> prefixed_digits scanner (sign scanner width)
      | 'u' -> unsigned 'u' 10
      | 'o' -> unsigned 'o' 8
      | _ -> unsigned 'x' 16);
    let number = parse_token scanner (fun token length -> parse_integer token length bits) in
    if parse_succeeded () then number else failwith failure

  (* ---- Floats ---- *)

  let may_take (scanner : scanner) (width : int) (test : char -> bool) : bool =
    width <> 0 && is_next scanner test

  let is_point (char : char) : bool = char = '.'

  (* Reads a point, if there is one, and at most [precision] of the [digits] after it. *)
  let fraction (scanner : scanner) (width : int) (precision : int) (digits : int -> int) : int =
    if not (may_take scanner width is_point) then width
    else
      let width = keep scanner width in
      let allowed = min width precision in
      width - allowed + digits allowed

  let decimal_ending (scanner : scanner) (width : int) (precision : int) : unit =
    let digits allowed =
      if may_take scanner allowed (fun char -> digit_value char < 10) then
        any_digits scanner 10 allowed
      else allowed
    in
    let width = fraction scanner width precision digits in
    if may_take scanner width (is_letter 'e') then
      ignore (some_digits scanner 10 (sign scanner (keep scanner width)))

  let not_hexadecimal () : 'a = fail "not a valid float in hexadecimal notation"

  let hexadecimal_ending (scanner : scanner) (width : int) (precision : int) : unit =
    let digits allowed =
      if may_take scanner (width - 1) (fun char -> not (is_letter 'p' char)) then
        some_digits scanner 16 allowed
      else allowed
    in
    let width = fraction scanner width precision digits in
    if may_take scanner width (is_letter 'p') then (
      let width = keep scanner width in
      if width = 0 || not (has_more scanner) then not_hexadecimal ();
      ignore (some_digits scanner 10 (sign scanner width)))

  let token_float (scanner : scanner) : float =
    let number = parse_token scanner parse_float in
    if parse_succeeded () then number else failwith "float_of_string"

  (* ---- Escapes ---- *)

  let peek_inside (scanner : scanner) (what : string) (width : int) : char =
    check_width what width;
    if has_more scanner then current scanner
    else fail_inside what "premature end of file occurred before end of token"

  let illegal_escape (char : char) : 'a = fail_at "illegal escape character " char ""

  let escaped_code (scanner : scanner) (base : int) (count : int) : char =
    let code = ref 0 in
    for place = 1 to count do
      if place > 1 then advance scanner;
      let digit = if has_more scanner then current scanner else '\000' in
      if digit_value digit >= base then illegal_escape digit;
      code := (!code * base) + digit_value digit
    done;
    if !code > 255 then fail ("bad character decimal encoding \\" ^ string_of_int !code);
    advance scanner;
    char_of_code !code

  (* Adds the character that the text after a backslash stands for. *)
  let escape (scanner : scanner) (width : int) : int =
    let single char = advance scanner; add scanner char; width - 1 in
    match peek_inside scanner "a Char" width with
    | ('\\' | '\'' | '"') as char -> single char
    | 'n' -> single '\n'
    | 't' -> single '\t'
    | 'b' -> single '\b'
    | 'r' -> single '\r'
    | '0' .. '9' -> add scanner (escaped_code scanner 10 3); width - 3
    | 'x' -> advance scanner; add scanner (escaped_code scanner 16 2); width - 3
    | other -> illegal_escape other
end

(* ---- Text that must be there ---- *)

let blanks (scanner : scanner) : unit = while is_next scanner is_blank do advance scanner done

let[@inline] literal_char (scanner : scanner) (char : char) : unit =
  if char = ' ' then blanks scanner
  else (
    if char = '\n' && peek scanner = '\r' then advance scanner;
    expect scanner char)

let literal (scanner : scanner) (text : string) : unit =
  for index = 0 to length (as_bytes text) - 1 do
    literal_char scanner (get (as_bytes text) index)
  done

let end_of_input (scanner : scanner) : unit = if has_more scanner then fail "end of input not found"

(* ---- Numbers ---- *)

let[@inline] int (scanner : scanner) (letter : char) (width : int) : int =
  to_int (integer scanner letter width 63 "int_of_string")

let int32 (scanner : scanner) (letter : char) (width : int) : int32 =
  to_int32 (integer scanner letter width 32 "Int32.of_string")

let int64 (scanner : scanner) (letter : char) (width : int) : int64 =
  integer scanner letter width 64 "Int64.of_string"

let nativeint (scanner : scanner) (letter : char) (width : int) : nativeint =
  to_nativeint (integer scanner letter width 64 "Nativeint.of_string")

let float (scanner : scanner) (width : int) (precision : int) : float =
  start_token scanner;
  decimal_ending scanner (any_digits scanner 10 (sign scanner width)) precision;
  token_float scanner

(* %F takes a float as a program writes it, and %h as %h prints it. *)
let float_literal (scanner : scanner) (letter : char) (width : int) (precision : int) : float =
  let malformed () =
    fail
      (if letter = 'F' then "no dot or exponent part found in float token"
       else "not a valid float in hexadecimal notation")
  in
  let next width = if width <> 0 && has_more scanner then current scanner else malformed () in
  let spell word width =
    for index = 0 to length (as_bytes word) - 1 do
      if index = 1 then ignore (next (width - 1));
      if not (is_next scanner (is_letter (get (as_bytes word) index))) || index = width then
        malformed ();
      ignore (keep scanner width)
    done
  in
  let starts_ending exponent char = is_point char || is_letter exponent char in
  let decimal width =
    let width = any_digits scanner 10 width in
    if starts_ending 'e' (next width) then decimal_ending scanner width precision else malformed ()
  in
  let hexadecimal width =
    if letter = 'F' then (
      ignore (next width);
      let width = some_digits scanner 16 width in
      if not (starts_ending 'p' (next width)) then malformed ();
      hexadecimal_ending scanner width precision)
    else
      let has_digits = may_take scanner width (fun char -> not (starts_ending 'p' char)) in
      let width = if has_digits then some_digits scanner 16 width else width in
      hexadecimal_ending scanner width precision
  in
  start_token scanner;
  ignore (next width);
  let width = sign scanner width in
  (match next width with
  | '0' ->
      let width = keep scanner width in
      if is_letter 'x' (next width) then hexadecimal (keep scanner width)
      else if letter = 'F' then decimal width
      else malformed ()
  | '1' .. '9' when letter = 'F' -> decimal width
  | ('n' | 'N') when letter <> 'F' -> spell "nan" width
  | ('i' | 'I') when letter <> 'F' -> spell "infinity" width
  | _ -> malformed ());
  token_float scanner

let counter (scanner : scanner) (letter : char) : int =
  match letter with 'n' -> chars_read scanner | 'l' -> lines_read scanner | _ -> scanner.tokens

(* ---- Characters and strings ---- *)

let next_char (scanner : scanner) : char = peek scanner

let char (scanner : scanner) : char =
  let char = peek scanner in
  advance scanner;
  counted scanner char

let word (scanner : scanner) (width : int) : string =
  start_token scanner;
  ignore (keep_while scanner width (fun char -> not (is_blank char)));
  token_string scanner

let string_until (scanner : scanner) (width : int) (stop : char) : string =
  start_token scanner;
  if keep_while scanner width (fun char -> char <> stop) > 0 && has_more scanner then
    advance scanner;
  token_string scanner

open struct
  (* [members] has a bit for each byte. *)
  let is_member (members : string) (char : char) : bool =
    let code = int_of_char char in
    (int_of_char (get (as_bytes members) (code lsr 3)) lsr (code land 7)) land 1 = 1
end

let set (scanner : scanner) (width : int) (members : string) : string =
  start_token scanner;
  ignore (keep_while scanner width (is_member members));
  ignore (has_more scanner);
  token_string scanner

let set_until (scanner : scanner) (width : int) (members : string) (stop : char) : string =
  start_token scanner;
  ignore (keep_while scanner width (fun char -> char <> stop && is_member members char));
  if has_more scanner then expect scanner stop;
  token_string scanner

let bool (scanner : scanner) : bool =
  let width =
    match peek scanner with
    | 't' -> 4
    | 'f' -> 5
    | other -> fail_at "the character " other " cannot start a boolean"
  in
  let text = word scanner width in
  match bool_of_string_opt text with
  | Some truth -> truth
  | None -> fail ("invalid boolean '" ^ text ^ "'")

let quoted_char (scanner : scanner) : char =
  start_token scanner;
  expect scanner '\'';
  if peek_inside scanner "a Char" 1 <> '\\' then ignore (keep scanner 1)
  else (advance scanner; ignore (escape scanner max_int));
  ignore (peek_inside scanner "a Char" 1);
  expect scanner '\'';
  counted scanner (get scanner.token 0)

let quoted_string (scanner : scanner) (width : int) : string =
  let inside width = peek_inside scanner "a String" width in
  let skip width = advance scanner; width - 1 in
  let rec body width =
    match inside width with
    | '"' -> advance scanner
    | '\\' -> after_backslash (skip width)
    | _ -> body (keep scanner width)
  and after_backslash width =
    match inside width with
    | '\r' -> after_return (skip width)
    | '\n' -> indentation (skip width)
    | _ -> body (escape scanner width)
  and after_return width =
    (* OCaml reads a lone return in place of the character after it. *)
    if inside width = '\n' then indentation (skip width) else (add scanner '\r'; body (skip width))
  and indentation width = if inside width = ' ' then indentation (skip width) else body width in
  start_token scanner;
  expect scanner '"';
  body (width - 1);
  token_string scanner

(* ---- What only printing can do ---- *)

let refuse (_ : scanner) (letter : char) : 'a =
  Mlc_format.string "scanf: bad conversion \"%";
  Mlc_format.char letter;
  Mlc_format.char '"';
  invalid_arg (Mlc_format.take ())

(* The printing half of a format whose type is made for scanning. *)
let cannot_print (_ : 'emit -> 'result) : 'a = invalid_arg "Printf: a format made for scanning"
