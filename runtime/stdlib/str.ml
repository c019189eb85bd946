(* Matching, splitting and replacing with regular expressions. Mlc_regexp does the matching. *)

type regexp = Mlc_regexp.t
type split_result = Text of string | Delim of string

let string_before (text : string) (index : int) : string = String.sub text 0 index

let string_after (text : string) (index : int) : string =
  String.sub text index (String.length text - index)

let first_chars (text : string) (count : int) : string = String.sub text 0 count

let last_chars (text : string) (count : int) : string =
  String.sub text (String.length text - count) count

let quote (text : string) : string =
  let quoted = Buffer.create (String.length text) in
  let add char =
    if String.contains "[]*.\\?+^$" char then Buffer.add_char quoted '\\';
    Buffer.add_char quoted char
  in
  String.iter add text;
  Buffer.contents quoted

let regexp (pattern : string) : regexp = Mlc_regexp.compile ~ignores_case:false pattern
let regexp_case_fold (pattern : string) : regexp = Mlc_regexp.compile ~ignores_case:true pattern
let regexp_string (text : string) : regexp = regexp (quote text)
let regexp_string_case_fold (text : string) : regexp = regexp_case_fold (quote text)

(* ---- Matching ---- *)

open struct
  (* The start and end of each group in the last match; empty if that failed. *)
  let main_marks : int array ref = ref [||]
  let other_marks : int array ref Mlc_local.key = Mlc_local.new_key (fun () -> ref [||])
  let[@inline] marks () : int array ref = Mlc_local.or_else main_marks other_marks

  let finds ?(is_partial : bool = false) (name : string) (regexp : regexp) (text : string)
      (first : int) (last : int) : bool =
    if first < 0 || first > String.length text then invalid_arg name;
    marks () := Mlc_regexp.search regexp text ~is_partial first last;
    Array.length !(marks ()) > 0

  let finds_from (regexp : regexp) (text : string) (first : int) : bool =
    finds "Str.search_forward" regexp text first (String.length text)

  let mark (name : string) (group : int) (side : int) : int =
    if group < 0 || 2 * group >= Array.length !(marks ()) then invalid_arg name
    else if !(marks ()).((2 * group) + 1) < 0 then raise Not_found
    else !(marks ()).((2 * group) + side)

  let between (text : string) (start : int) (stop : int) : string =
    String.sub text start (stop - start)
end

let group_beginning (group : int) : int = mark "Str.group_beginning" group 0
let group_end (group : int) : int = mark "Str.group_end" group 1
let match_beginning () : int = group_beginning 0
let match_end () : int = group_end 0

let matched_group (group : int) (text : string) : string =
  between text (mark "Str.matched_group" group 0) (mark "Str.matched_group" group 1)

let matched_string (text : string) : string = matched_group 0 text

let string_match (regexp : regexp) (text : string) (start : int) : bool =
  finds "Str.string_match" regexp text start start

let string_partial_match (regexp : regexp) (text : string) (start : int) : bool =
  finds ~is_partial:true "Str.string_partial_match" regexp text start start

let search_forward (regexp : regexp) (text : string) (start : int) : int =
  if finds_from regexp text start then match_beginning () else raise Not_found

let search_backward (regexp : regexp) (text : string) (start : int) : int =
  if finds "Str.search_backward" regexp text start 0 then match_beginning () else raise Not_found

(* ---- Replacing ---- *)

let replace_matched (template : string) (text : string) : string =
  let length = String.length template in
  let rec expand result index =
    if index = length then Buffer.contents result
    else if template.[index] <> '\\' then (
      Buffer.add_char result template.[index];
      expand result (index + 1))
    else if index + 1 = length then failwith "Str.replace: illegal backslash sequence"
    else (
      (match template.[index + 1] with
      | '\\' -> Buffer.add_char result '\\'
      | '0' .. '9' as digit ->
          let group = Char.code digit - Char.code '0' in
          if 2 * group >= Array.length !(marks ()) || !(marks ()).((2 * group) + 1) < 0 then
            failwith "Str.replace: reference to unmatched group";
          Buffer.add_string result (matched_group group text)
      | _ -> Buffer.add_substring result template index 2);
      expand result (index + 2))
  in
  if String.contains template '\\' then expand (Buffer.create (2 * length)) 0 else template

open struct
  let substitute (limit : int) (regexp : regexp) (replace : string -> string) (text : string) :
      string =
    let result = Buffer.create (String.length text) in
    (* After an empty match, the search resumes one character later. *)
    let rec continue left copied resume =
      if left > 0 && resume <= String.length text && finds_from regexp text resume then (
        let start = match_beginning () and stop = match_end () in
        Buffer.add_substring result text copied (start - copied);
        Buffer.add_string result (replace text);
        continue (left - 1) stop (max stop (start + 1)))
      else Buffer.add_substring result text copied (String.length text - copied)
    in
    continue limit 0 0;
    Buffer.contents result
end

let global_substitute (regexp : regexp) (replace : string -> string) (text : string) : string =
  substitute max_int regexp replace text

let substitute_first (regexp : regexp) (replace : string -> string) (text : string) : string =
  try substitute 1 regexp replace text with Not_found -> text

let global_replace (regexp : regexp) (template : string) (text : string) : string =
  global_substitute regexp (replace_matched template) text

let replace_first (regexp : regexp) (template : string) (text : string) : string =
  substitute 1 regexp (replace_matched template) text

(* ---- Splitting ---- *)

open struct
  (* Gives [add] each field, and the bounds of the delimiter after it. Returns the result and the
     last field. An empty delimiter counts only after at least one character. *)
  let fold_fields (add : 'acc -> string -> int -> int -> 'acc) (init : 'acc) (regexp : regexp)
      (text : string) (start : int) (limit : int) ~(searches_at_end : bool) : 'acc * string =
    let finds_delimiter start =
      finds_from regexp text start
      && (match_end () > start
         || (start < String.length text && finds_from regexp text (start + 1)))
    in
    let rec continue result start left =
      let may_split = left <> 1 && (searches_at_end || start < String.length text) in
      if may_split && finds_delimiter start then
        let first = match_beginning () and stop = match_end () in
        continue (add result (between text start first) first stop) stop (left - 1)
      else (result, string_after text start)
    in
    continue init start limit

  let add_field (earlier : string list) (field : string) (_ : int) (_ : int) : string list =
    field :: earlier
end

let bounded_split (regexp : regexp) (text : string) (limit : int) : string list =
  let start = if string_match regexp text 0 then match_end () else 0 in
  match fold_fields add_field [] regexp text start limit ~searches_at_end:false with
  | earlier, "" -> List.rev earlier
  | earlier, last -> List.rev (last :: earlier)

let bounded_split_delim (regexp : regexp) (text : string) (limit : int) : string list =
  if text = "" then []
  else
    let earlier, last = fold_fields add_field [] regexp text 0 limit ~searches_at_end:true in
    List.rev (last :: earlier)

let bounded_full_split (regexp : regexp) (text : string) (limit : int) : split_result list =
  let add_text earlier field = if field = "" then earlier else Text field :: earlier in
  let add earlier field first stop = Delim (between text first stop) :: add_text earlier field in
  let earlier, last = fold_fields add [] regexp text 0 limit ~searches_at_end:false in
  List.rev (add_text earlier last)

let split (regexp : regexp) (text : string) : string list = bounded_split regexp text 0
let split_delim (regexp : regexp) (text : string) : string list = bounded_split_delim regexp text 0

let full_split (regexp : regexp) (text : string) : split_result list =
  bounded_full_split regexp text 0
