(* Parsing the command line. *)

type spec =
  | Unit of (unit -> unit)
  | Bool of (bool -> unit)
  | Set of bool ref
  | Clear of bool ref
  | String of (string -> unit)
  | Set_string of string ref
  | Int of (int -> unit)
  | Set_int of int ref
  | Float of (float -> unit)
  | Set_float of float ref
  | Tuple of spec list
  | Symbol of string list * (string -> unit)
  | Rest of (string -> unit)
  | Rest_all of (string list -> unit)
  | Expand of (string -> string array)

type key = string
type doc = string
type usage_msg = string
type anon_fun = string -> unit

exception Help of string
exception Bad of string

let current : int ref = ref 0

(* ---- The usage message ---- *)

open struct
  type options = (key * spec * doc) list

  let find (key : key) (options : options) : spec option =
    List.find_map (fun (name, spec, _) -> if name = key then Some spec else None) options

  let help_keys : key list = [ "-help"; "--help" ]

  (* Stands for the message, which the parser puts in its place. *)
  exception Wants_help

  let with_help (options : options) : options =
    let entry key = (key, Unit (fun () -> raise Wants_help), " Display this list of options") in
    options @ List.map entry (List.filter (fun key -> Option.is_none (find key options)) help_keys)

  let choices (before : string) (between : string) (after : string) (symbols : string list) :
      string =
    if symbols = [] then "<none>" else before ^ String.concat between symbols ^ after
end

let usage_string (options : options) (usage : usage_msg) : string =
  let line = function
    | _, _, "" -> ""
    | key, Symbol (symbols, _), doc ->
        Printf.sprintf "  %s %s%s\n" key (choices "{" "|" "}" symbols) doc
    | key, _, doc -> Printf.sprintf "  %s %s\n" key doc
  in
  String.concat "" (usage :: "\n" :: List.map line (with_help options))

let usage (options : options) (usage : usage_msg) : unit = prerr_string (usage_string options usage)

(* A doc is the argument's name, then a tab or else a space, then the description. *)
let align ?(limit : int = max_int) (options : options) : options =
  let description_start doc =
    let rec after_spaces index =
      if index < String.length doc && doc.[index] = ' ' then after_spaces (index + 1) else index
    in
    match (String.index_opt doc '\t', String.index_opt doc ' ') with
    | Some index, _ | None, Some index -> after_spaces (index + 1)
    | None, None -> String.length doc
  in
  let head_width = function
    | key, Symbol _, _ -> String.length key
    | key, _, doc -> String.length key + description_start doc
  in
  let options = with_help options in
  let width =
    min limit (List.fold_left (fun most option -> max most (head_width option)) 0 options)
  in
  let pad ((key, spec, doc) as option) =
    let start = description_start doc and tab = String.index_opt doc '\t' in
    let spaced = String.mapi (fun index char -> if Some index = tab then ' ' else char) doc in
    let spaces count = String.make (max 0 count) ' ' in
    match spec with
    | _ when doc = "" -> option
    | Symbol _ -> (key, spec, "\n" ^ spaces (max 0 (width - start) + 3) ^ spaced)
    | _ ->
        let description = String.sub doc start (String.length doc - start) in
        (key, spec, String.sub spaced 0 start ^ spaces (width - head_width option) ^ description)
  in
  List.map pad options

(* ---- Parsing ---- *)

open struct
  (* The words, and the index of the one being handled. *)
  type cursor = { words : string array ref; index : int ref; may_expand : bool }

  let remaining (cursor : cursor) : int = Array.length !(cursor.words) - !(cursor.index) - 1

  (* [word] is the option as written, and [attached] what follows its "=". *)
  let rec perform (cursor : cursor) (word : string) (attached : string option) (spec : spec) :
      unit =
    let wrong argument expected =
      raise (Bad ("wrong argument '" ^ argument ^ "'; option '" ^ word ^ "' expects " ^ expected))
    in
    let no_argument () = Option.iter (fun argument -> wrong argument "no argument") attached in
    let with_argument use =
      match attached with
      | Some argument -> use argument
      | None when remaining cursor = 0 -> raise (Bad ("option '" ^ word ^ "' needs an argument"))
      | None -> use !(cursor.words).(!(cursor.index) + 1); incr cursor.index
    in
    let with_parsed parse expected use =
      with_argument (fun argument ->
          match parse argument with Some value -> use value | None -> wrong argument expected)
    in
    let with_rest use =
      no_argument ();
      while remaining cursor > 0 do with_argument use done
    in
    match spec with
    | Unit action -> no_argument (); action ()
    | Set flag -> no_argument (); flag := true
    | Clear flag -> no_argument (); flag := false
    | Bool use -> with_parsed bool_of_string_opt "a boolean" use
    | String use -> with_argument use
    | Set_string cell -> with_argument (( := ) cell)
    | Int use -> with_parsed int_of_string_opt "an integer" use
    | Set_int cell -> with_parsed int_of_string_opt "an integer" (( := ) cell)
    | Float use -> with_parsed float_of_string_opt "a float" use
    | Set_float cell -> with_parsed float_of_string_opt "a float" (( := ) cell)
    | Symbol (symbols, use) ->
        let parse argument = List.find_opt (String.equal argument) symbols in
        with_parsed parse ("one of: " ^ choices "" " " "" symbols) use
    | Tuple specs -> no_argument (); List.iter (perform cursor word attached) specs
    | Rest use -> with_rest use
    | Rest_all use ->
        let reversed = ref [] in
        with_rest (fun argument -> reversed := argument :: !reversed);
        use (List.rev !reversed)
    | Expand _ when not cursor.may_expand ->
        invalid_arg "Arg.Expand is is only allowed with Arg.parse_and_expand_argv_dynamic"
    | Expand expand ->
        let inserted = ref [||] in
        with_argument (fun argument -> inserted := expand argument);
        let words = !(cursor.words) and next = !(cursor.index) + 1 in
        let later = Array.sub words next (remaining cursor) in
        cursor.words := Array.concat [ Array.sub words 0 next; !inserted; later ]

  let handle_option (cursor : cursor) (options : options) (word : string) : unit =
    let key, attached =
      match String.index_opt word '=' with
      | Some equals when Option.is_none (find word options) ->
          let value = String.sub word (equals + 1) (String.length word - equals - 1) in
          (String.sub word 0 equals, Some value)
      | _ -> (word, None)
    in
    match find key options with
    | Some spec -> perform cursor word attached spec
    | None when List.mem word help_keys -> raise Wants_help
    | None -> raise (Bad ("unknown option '" ^ word ^ "'"))

  let run (cursor : cursor) (options : options ref) (anonymous : anon_fun) (usage : usage_msg) :
      unit =
    let program = if remaining cursor >= 0 then !(cursor.words).(!(cursor.index)) else "(?)" in
    incr cursor.index;
    try
      while remaining cursor >= 0 do
        let word = !(cursor.words).(!(cursor.index)) in
        if String.starts_with ~prefix:"-" word then handle_option cursor !options word
        else anonymous word;
        incr cursor.index
      done
    with
    | Wants_help -> raise (Help (usage_string !options usage))
    | Bad cause -> raise (Bad (program ^ ": " ^ cause ^ ".\n" ^ usage_string !options usage))

  let run_or_exit (cursor : cursor) (options : options ref) (anonymous : anon_fun)
      (usage : usage_msg) : unit =
    try run cursor options anonymous usage with
    | Bad message -> prerr_string message; exit 2
    | Help message -> print_string message; exit 0
end

let parse_and_expand_argv_dynamic (index : int ref) (words : string array ref)
    (options : options ref) (anonymous : anon_fun) (usage : usage_msg) : unit =
  run { words; index; may_expand = true } options anonymous usage

let parse_argv_dynamic ?(current : int ref = current) (words : string array)
    (options : options ref) (anonymous : anon_fun) (usage : usage_msg) : unit =
  run { words = ref words; index = current; may_expand = false } options anonymous usage

let parse_argv ?(current : int ref option) (words : string array) (options : options)
    (anonymous : anon_fun) (usage : usage_msg) : unit =
  parse_argv_dynamic ?current words (ref options) anonymous usage

let parse_dynamic (options : options ref) (anonymous : anon_fun) (usage : usage_msg) : unit =
  run_or_exit { words = ref Sys.argv; index = current; may_expand = false } options anonymous usage

let parse (options : options) (anonymous : anon_fun) (usage : usage_msg) : unit =
  parse_dynamic (ref options) anonymous usage

let parse_expand (options : options) (anonymous : anon_fun) (usage : usage_msg) : unit =
  let cursor = { words = ref Sys.argv; index = ref !current; may_expand = true } in
  run_or_exit cursor (ref options) anonymous usage

(* ---- Files of arguments ---- *)

open struct
  let read_words (terminator : char) (path : string) : string array =
    let text = In_channel.with_open_bin path In_channel.input_all in
    match List.rev (String.split_on_char terminator text) with
    | "" :: reversed | reversed -> Array.of_list (List.rev reversed)

  let write_words (terminator : char) (path : string) (words : string array) : unit =
    Out_channel.with_open_bin path (fun out ->
        Array.iter (fun word -> output_string out word; output_char out terminator) words)
end

let read_arg (path : string) : string array =
  let trim line = Option.value (Filename.chop_suffix_opt ~suffix:"\r" line) ~default:line in
  Array.map trim (read_words '\n' path)

let read_arg0 (path : string) : string array = read_words '\000' path
let write_arg (path : string) (words : string array) : unit = write_words '\n' path words
let write_arg0 (path : string) (words : string array) : unit = write_words '\000' path words
