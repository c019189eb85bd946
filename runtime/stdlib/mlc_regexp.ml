(* The regular expressions behind Str. A pattern is parsed to a tree, the tree becomes a graph in
   which each step names the one after it, and a backtracking matcher walks the graph. *)

(* ---- Sets of characters, with a byte for each ---- *)

type set = string

let is_letter (char : char) : bool =
  match char with
  | 'a' .. 'z' | 'A' .. 'Z' -> true
  | _ -> char >= '\192' && char <> '\215' && char <> '\247'

(* Letters are those of Latin-1, where two have no capital. *)
let other_case (char : char) : char =
  let has_two_cases = is_letter char && char <> '\223' && char <> '\255' in
  if has_two_cases then Char.unsafe_chr (Char.code char lxor 32) else char

let set_of ~(ignores_case : bool) ~(is_negated : bool) (ranges : (char * char) list) : set =
  let set = Bytes.make 256 (if is_negated then '1' else '0') in
  let mark char = Bytes.unsafe_set set (Char.code char) (if is_negated then '0' else '1') in
  let mark_range (first, last) =
    for code = Char.code first to Char.code last do
      let char = Char.unsafe_chr code in
      mark char;
      if ignores_case then mark (other_case char)
    done
  in
  List.iter mark_range ranges;
  Bytes.unsafe_to_string set

let all_but (ranges : (char * char) list) : set = set_of ~ignores_case:false ~is_negated:true ranges
let everything : set = String.make 256 '1'

let[@inline] contains (set : set) (char : char) : bool =
  String.unsafe_get set (Char.code char) = '1'

let union (left : set) (right : set) : set =
  String.mapi (fun code flag -> max flag (String.unsafe_get right code)) left

let are_disjoint (left : set) (right : set) : bool =
  let is_shared code = left.[code] = '1' && right.[code] = '1' in
  let rec from code = code = 256 || ((not (is_shared code)) && from (code + 1)) in
  from 0

(* ---- Parsing ---- *)

type anchor = Line_start | Line_end | Word_boundary

type tree =
  | One_of of set
  | Sequence of tree list
  | Choice of tree * tree
  | Optional of tree
  | Repeated of { body : tree; at_least : int }
  | Group of int * tree
  | Same_as_group of int
  | At of anchor

type reader = {
  source : string;
  ignores_case : bool;
  mutable place : int;
  mutable groups : int;
  mutable highest_reference : int;
}

let is_finished (reader : reader) : bool = reader.place >= String.length reader.source

let looks_at (reader : reader) (text : string) : bool =
  let rec from index =
    index = String.length text
    || (reader.source.[reader.place + index] = text.[index] && from (index + 1))
  in
  reader.place + String.length text <= String.length reader.source && from 0

let skips (reader : reader) (text : string) : bool =
  looks_at reader text && (reader.place <- reader.place + String.length text; true)

let next (reader : reader) : char =
  reader.place <- reader.place + 1;
  reader.source.[reader.place - 1]

(* What follows a "[". A "]" that comes first, and a "-" that comes first or last, are members. *)
let parse_class (reader : reader) : set =
  let is_negated = skips reader "^" in
  let member () = if is_finished reader then failwith "[ class not closed by ]" else next reader in
  let rec ranges earlier =
    let first = member () in
    let last = if (not (looks_at reader "-]")) && skips reader "-" then member () else first in
    if skips reader "]" then (first, last) :: earlier else ranges ((first, last) :: earlier)
  in
  set_of ~ignores_case:reader.ignores_case ~is_negated (ranges [])

let rec parse_choice (reader : reader) : tree =
  let rec items earlier =
    if is_finished reader || looks_at reader "\\|" || looks_at reader "\\)" then List.rev earlier
    else items (parse_suffixes reader (parse_atom reader) :: earlier)
  in
  let first = Sequence (items []) in
  if skips reader "\\|" then Choice (first, parse_choice reader) else first

and parse_suffixes (reader : reader) (body : tree) : tree =
  if skips reader "*" then parse_suffixes reader (Repeated { body; at_least = 0 })
  else if skips reader "+" then parse_suffixes reader (Repeated { body; at_least = 1 })
  else if skips reader "?" then parse_suffixes reader (Optional body)
  else body

and parse_atom (reader : reader) : tree =
  let exactly char =
    One_of (set_of ~ignores_case:reader.ignores_case ~is_negated:false [ (char, char) ])
  in
  match next reader with
  | '.' -> One_of (all_but [ ('\n', '\n') ])
  | '[' -> One_of (parse_class reader)
  | '^' -> At Line_start
  | '$' -> At Line_end
  | '\\' when not (is_finished reader) -> (
      match next reader with
      | '(' ->
          let number = reader.groups in
          reader.groups <- number + 1;
          let body = parse_choice reader in
          if skips reader "\\)" then Group (number, body)
          else failwith "\\( group not closed by \\)"
      | '1' .. '9' as digit ->
          let number = Char.code digit - Char.code '0' in
          reader.highest_reference <- max reader.highest_reference number;
          Same_as_group number
      | 'b' -> At Word_boundary
      | other -> exactly other)
  | other -> exactly other

(* ---- The graph ---- *)

type step =
  | Accept
  | Consume of set * step
  | Consume_many of set * step
  | Consume_all of set * int * step  (** Up to so many, and gives none back. *)
  | Either of step * step
  | Mark of int * step
  | Consume_group of int * step
  | Check of anchor * step
  | Enter of loop  (** Runs the body, or else leaves. *)
  | Enter_body of loop  (** Runs the body. *)
  | Continue of loop  (** Follows the body, and fails if that consumed nothing. *)

and loop = { mutable body : step; exit : step; number : int }

type t = {
  first : step;
  group_count : int;
  loop_count : int;
  starts : set;
  only_start : char option;  (** The member of [starts], if it has just one. *)
  written : string * bool;
}
[@@abstract]

(* The graph may have cycles, so a pattern is compared as it was written. *)
let[@compared] compared (regexp : t) : string * bool = regexp.written
let[@hashed] hashed (regexp : t) : string * bool = regexp.written

(* Holds every character that may come first, and so all of them if the tree can match nothing. *)
let rec starts_of (tree : tree) : set =
  match tree with
  | One_of set -> set
  | Sequence (At _ :: rest) -> starts_of (Sequence rest)
  | Sequence ((Optional body | Repeated { body; at_least = 0 }) :: rest) ->
      union (starts_of body) (starts_of (Sequence rest))
  | Choice (left, right) -> union (starts_of left) (starts_of right)
  | Sequence [] | At _ | Same_as_group _ | Optional _ | Repeated { at_least = 0; _ } -> everything
  | Sequence (body :: _) | Repeated { body; _ } | Group (_, body) -> starts_of body

let rec link ~(loop_count : int ref) (tree : tree) (after : step) : step =
  let link tree after = link ~loop_count tree after in
  match tree with
  | One_of set -> Consume (set, after)
  | Sequence [] -> after
  | Sequence (item :: rest) -> (
      let after = link (Sequence rest) after in
      let ends_itself set = are_disjoint set (starts_of (Sequence rest)) in
      match item with
      | Optional (One_of set) when ends_itself set -> Consume_all (set, 1, after)
      | Repeated { body = One_of set; at_least } when ends_itself set ->
          let others = Consume_all (set, max_int, after) in
          if at_least = 0 then others else Consume (set, others)
      | _ -> link item after)
  | Choice (left, right) -> Either (link left after, link right after)
  | Optional body -> Either (link body after, after)
  | Repeated { body = One_of set; at_least = 0 } -> Consume_many (set, after)
  | Repeated { body = One_of set; _ } -> Consume (set, Consume_many (set, after))
  | Repeated { body; at_least } ->
      let loop = { body = Accept; exit = after; number = !loop_count } in
      incr loop_count;
      loop.body <- link body (Continue loop);
      if at_least = 0 then Enter loop else Enter_body loop
  | Group (number, body) -> Mark (2 * number, link body (Mark ((2 * number) + 1, after)))
  | Same_as_group number -> Consume_group (number, after)
  | At anchor -> Check (anchor, after)

let compile ~(ignores_case : bool) (source : string) : t =
  let reader = { source; ignores_case; place = 0; groups = 1; highest_reference = 0 } in
  let tree = parse_choice reader in
  if not (is_finished reader) then failwith "spurious \\) in regular expression";
  let group_count = max reader.groups (reader.highest_reference + 1) in
  let starts = starts_of tree in
  let only_start =
    match String.index_opt starts '1' with
    | Some code when not (String.contains_from starts (code + 1) '1') -> Some (Char.unsafe_chr code)
    | _ -> None
  in
  let loop_count = ref 0 in
  let first = link ~loop_count tree Accept and written = (source, ignores_case) in
  { first; group_count; loop_count = !loop_count; starts; only_start; written }

(* ---- Matching ---- *)

(* Threads may share a graph, so all that changes during a match is here. *)
type attempt = {
  text : string;
  marks : int array;  (** The start and end of each group, or -1. *)
  entered_at : int array;  (** Where each loop's present round began, or -1. *)
  is_partial : bool;  (** Whether the match may run out of text. *)
}

let is_word_at (text : string) (index : int) : bool =
  index >= 0 && index < String.length text
  && match text.[index] with '0' .. '9' | '_' -> true | char -> is_letter char

let holds (anchor : anchor) (text : string) (place : int) : bool =
  match anchor with
  | Line_start -> place = 0 || text.[place - 1] = '\n'
  | Line_end -> place = String.length text || text.[place] = '\n'
  | Word_boundary -> is_word_at text (place - 1) <> is_word_at text place

(* The first place from [place] on whose character is not in the set, or else [limit]. *)
let[@inline] skip (set : set) (text : string) (place : int) (limit : int) : int =
  let last = ref place in
  while !last < limit && contains set (String.unsafe_get text !last) do incr last done;
  !last

(* Returns where the match ends, or -1 with the marks as they were. *)
let rec run (attempt : attempt) (step : step) (place : int) : int =
  let text = attempt.text in
  match step with
  | Accept -> place
  | Consume _ when place = String.length text -> if attempt.is_partial then place else -1
  | Consume (set, after) ->
      if contains set (String.unsafe_get text place) then run attempt after (place + 1) else -1
  | Consume_many (set, after) ->
      let last = skip set text place (String.length text) in
      if attempt.is_partial && last = String.length text then last
      else give_back attempt after place last
  | Consume_all (set, most, after) ->
      run attempt after (skip set text place (place + min most (String.length text - place)))
  | Either (first, second) ->
      let stop = run attempt first place in
      if stop >= 0 then stop else run attempt second place
  | Mark (slot, after) ->
      let previous = attempt.marks.(slot) in
      attempt.marks.(slot) <- place;
      let stop = run attempt after place in
      if stop < 0 then attempt.marks.(slot) <- previous;
      stop
  | Consume_group (number, after) ->
      let marks = attempt.marks in
      if marks.((2 * number) + 1) < 0 then -1
      else repeat_text attempt after marks.(2 * number) marks.((2 * number) + 1) place
  | Check (Word_boundary, _) when attempt.is_partial && text = "" -> place
  | Check (anchor, after) -> if holds anchor text place then run attempt after place else -1
  | Enter_body loop -> run attempt loop.body place
  | Continue loop when attempt.entered_at.(loop.number) = place -> -1
  | Enter loop | Continue loop ->
      let stop = run_body attempt loop place in
      if stop >= 0 then stop else run attempt loop.exit place

and run_body (attempt : attempt) (loop : loop) (place : int) : int =
  let previous = attempt.entered_at.(loop.number) in
  attempt.entered_at.(loop.number) <- place;
  let stop = run attempt loop.body place in
  attempt.entered_at.(loop.number) <- previous;
  stop

and give_back (attempt : attempt) (after : step) (first : int) (place : int) : int =
  let stop = run attempt after place in
  if stop >= 0 || place = first then stop else give_back attempt after first (place - 1)

and repeat_text (attempt : attempt) (after : step) (from : int) (until : int) (place : int) : int =
  if from >= until then run attempt after place
  else if place = String.length attempt.text then if attempt.is_partial then place else -1
  else if attempt.text.[from] <> attempt.text.[place] then -1
  else repeat_text attempt after (from + 1) until (place + 1)

(* The first place on the way from [place] to [last] at which a match may start, or else [last]. *)
let next_start (regexp : t) (text : string) (place : int) (last : int) : int =
  let[@inline] flag (place : int) : int =
    Char.code (String.unsafe_get regexp.starts (Char.code (String.unsafe_get text place)))
  in
  let[@inline] has_none_of_four (first : int) : bool =
    flag first lor flag (first + 1) lor flag (first + 2) lor flag (first + 3) = Char.code '0'
  in
  let rec forward (place : int) : int =
    if place = last || flag place = Char.code '1' then place
    else leap_forward (place + 1)
  and leap_forward (place : int) : int =
    if place + 4 <= last && has_none_of_four place then leap_forward (place + 4) else forward place
  in
  let rec backward (place : int) : int =
    if place = last || flag place = Char.code '1' then place
    else leap_backward (place - 1)
  and leap_backward (place : int) : int =
    if place - 4 >= last && has_none_of_four (place - 3) then leap_backward (place - 4)
    else backward place
  in
  match regexp.only_start with
  | _ when place = last || place = String.length text -> place
  | _ when place > last -> backward place
  | Some char -> min last (Option.value (String.index_from_opt text place char) ~default:last)
  | None -> forward place

(* Tries each place from [first] to [last], in either direction. Returns the marks of the first
   match, or no marks. *)
let search (regexp : t) (text : string) ~(is_partial : bool) (first : int) (last : int) :
    int array =
  let marks = Array.make (2 * regexp.group_count) (-1) in
  let entered_at = if regexp.loop_count = 0 then [||] else Array.make regexp.loop_count (-1) in
  let attempt = { text; marks; entered_at; is_partial } in
  let direction = if first <= last then 1 else -1 in
  let rec from place =
    let place = next_start regexp text place last in
    let stop = run attempt regexp.first place in
    if stop >= 0 then (
      attempt.marks.(0) <- place;
      attempt.marks.(1) <- stop;
      attempt.marks)
    else if place = last then [||]
    else from (place + direction)
  in
  from first
