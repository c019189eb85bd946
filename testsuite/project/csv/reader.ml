type state = Start | Bare | Quoted | After_quote

(** The separator that the first line has most of. *)
let guess_separator text =
  let header = List.hd (String.split_on_char '\n' (String.sub text 0 (min 4096 (String.length text)))) in
  let count separator = List.length (String.split_on_char separator header) in
  List.fold_left (fun best it -> if count it > count best then it else best) ',' [ ';'; '\t' ]

(** The records of [text], without its blank lines. *)
let parse ~name text =
  let separator = guess_separator text in
  let field = Buffer.create 64 and fields = ref [] and records = ref [] and line = ref 1 in
  let end_field () =
    fields := Buffer.contents field :: !fields;
    Buffer.clear field
  in
  let end_record state =
    if state <> Start || !fields <> [] then (
      end_field ();
      records := Array.of_list (List.rev !fields) :: !records;
      fields := [])
  in
  let keep letter state =
    Buffer.add_char field letter;
    state
  in
  let step state letter =
    if letter = '\n' then incr line;
    match (state, letter) with
    | Quoted, '"' -> After_quote
    | Quoted, _ | After_quote, '"' -> keep letter Quoted
    | Start, '"' -> Quoted
    | _, '\r' -> state
    | _, '\n' ->
        end_record state;
        Start
    | _ when letter = separator ->
        end_field ();
        Start
    | After_quote, _ -> refuse "%s:%d: text follows a closing quote" name !line
    | (Start | Bare), _ -> keep letter Bare
  in
  (match String.fold_left step Start text with
  | Quoted -> refuse "%s: a quote is never closed" name
  | state -> end_record state);
  List.rev !records
