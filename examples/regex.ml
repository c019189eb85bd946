(* A small grep. The pattern becomes a tree, then bytecode, which is interpreted or printed as ML.

     regex tree '^(ab|c)+$'
     regex bytecode '^(ab|c)+$'
     regex run '^(ab|c)+$' FILE
     regex ml '^(ab|c)+$' | mlc --jit - -- FILE

   The last two print the lines of FILE that hold a match. Both backtrack, but try each fork at most
   once at each position, so the time is linear in the length of the line. *)

type set = { negated : bool; ranges : (char * char) list }

type tree =
  | Set of set
  | Line_start
  | Line_end
  | Sequence of tree list
  | Either of tree * tree
  | Repeat of { body : tree; least : int; most : int option }

(* ---- Pattern to tree ---- *)

exception Bad_pattern of int * string

let longest_program = 10_000

let escape (c : char) : (char * char) list =
  match c with
  | 'd' -> [ ('0', '9') ]
  | 'w' -> [ ('0', '9'); ('A', 'Z'); ('_', '_'); ('a', 'z') ]
  | 's' -> [ ('\t', '\r'); (' ', ' ') ]
  | c -> [ (c, c) ]

let parse (pattern : string) : tree =
  let at = ref 0 in
  let fail expected = raise (Bad_pattern (!at, expected)) in
  let peek offset = if !at + offset < String.length pattern then Some pattern.[!at + offset] else None in
  let next expected = match peek 0 with Some c -> incr at; c | None -> fail expected in
  let accept c = peek 0 = Some c && (incr at; true) in
  let expect c = if not (accept c) then fail (Printf.sprintf "%C" c) in
  let rec count so_far =
    match (peek 0, so_far) with
    | _, Some n when n > longest_program -> fail "a smaller count"
    | Some ('0' .. '9' as digit), _ ->
      incr at;
      count (Some ((10 * Option.value so_far ~default:0) + Char.code digit - Char.code '0'))
    | _ -> so_far
  in
  let rec ranges () =
    let first =
      match next "']'" with
      | '\\' -> escape (next "a character")
      | low when peek 0 = Some '-' && peek 1 <> Some ']' ->
        incr at;
        let high = next "a character" in
        if high < low then fail "a rising range" else [ (low, high) ]
      | c -> [ (c, c) ]
    in
    if accept ']' then first else first @ ranges ()
  in
  let rec repetitions body =
    let repeat least most = repetitions (Repeat { body; least; most }) in
    if accept '*' then repeat 0 None
    else if accept '+' then repeat 1 None
    else if accept '?' then repeat 0 (Some 1)
    else if accept '{' then begin
      let least = match count None with Some n -> n | None -> fail "a count" in
      let most = if accept ',' then count None else Some least in
      if Option.value most ~default:least < least then fail "a larger count";
      expect '}';
      repeat least most
    end
    else body
  in
  let rec alternatives () =
    let first = Sequence (sequence ()) in
    if accept '|' then Either (first, alternatives ()) else first
  and sequence () =
    match peek 0 with
    | None | Some ('|' | ')') -> []
    | Some ('*' | '+' | '?' | '{') -> fail "something to repeat"
    | Some _ -> let first = repetitions (atom ()) in first :: sequence ()
  and atom () =
    match next "a character" with
    | '(' -> let inner = alternatives () in expect ')'; inner
    | '[' -> let negated = accept '^' in Set { negated; ranges = ranges () }
    | '.' -> Set { negated = true; ranges = [] }
    | '^' -> Line_start
    | '$' -> Line_end
    | '\\' -> Set { negated = false; ranges = escape (next "a character") }
    | c -> Set { negated = false; ranges = [ (c, c) ] }
  in
  let tree = alternatives () in
  if peek 0 = None then tree else fail "the end of the pattern"

let show_set ({ negated; ranges } : set) : string =
  let range (low, high) = if low = high then Char.escaped low else Char.escaped low ^ "-" ^ Char.escaped high in
  Printf.sprintf "[%s%s]" (if negated then "^" else "") (String.concat "" (List.map range ranges))

let rec show_tree (tree : tree) : string =
  let node name children = "(" ^ String.concat " " (name :: List.map show_tree children) ^ ")" in
  match tree with
  | Set set -> show_set set
  | Line_start -> "start"
  | Line_end -> "end"
  | Sequence [ only ] -> show_tree only
  | Sequence items -> node "sequence" items
  | Either (a, b) -> node "either" [ a; b ]
  | Repeat { body; least; most } ->
    node (Printf.sprintf "repeat %d..%s" least (Option.fold most ~none:"" ~some:string_of_int)) [ body ]

(* ---- Tree to bytecode ---- *)

(* Jumps are relative. [Fork] goes on to the next instruction, and jumps if that fails. *)
type instruction = Read of set | At_start | At_end | Fork of int | Jump of int | Accept

exception Too_long

let compile (tree : tree) : instruction array =
  let join parts =
    if List.fold_left (fun n part -> n + Array.length part) 0 parts > longest_program then raise Too_long;
    Array.concat parts
  in
  let rec code = function
    | Set set -> [| Read set |]
    | Line_start -> [| At_start |]
    | Line_end -> [| At_end |]
    | Sequence items -> join (List.map code items)
    | Either (a, b) ->
      let a = code a and b = code b in
      join [ [| Fork (Array.length a + 2) |]; a; [| Jump (Array.length b + 1) |]; b ]
    | Repeat { body; least; most } ->
      let body = code body in
      let size = Array.length body in
      let times n part = join (List.init n (fun _ -> part)) in
      let optional =
        match most with
        | None -> join [ [| Fork (size + 2) |]; body; [| Jump (-size - 1) |] ]
        | Some most -> times (most - least) (join [ [| Fork (size + 1) |]; body ])
      in
      join [ times least body; optional ]
  in
  join [ code tree; [| Accept |] ]

let print_instruction (pc : int) (instruction : instruction) : unit =
  Printf.printf "%3d  " pc;
  match instruction with
  | Read set -> Printf.printf "read %s\n" (show_set set)
  | At_start -> print_endline "at start"
  | At_end -> print_endline "at end"
  | Fork offset -> Printf.printf "fork %d\n" (pc + offset)
  | Jump offset -> Printf.printf "jump %d\n" (pc + offset)
  | Accept -> print_endline "accept"

(* ---- Interpreting the bytecode ---- *)

let mem (c : char) (set : set) : bool = set.negated <> List.exists (fun (low, high) -> low <= c && c <= high) set.ranges

let matches (program : instruction array) (line : string) : bool =
  let length = String.length line in
  let tried = Bytes.make (Array.length program * (length + 1)) '0' in
  let first_try pc i =
    let slot = (pc * (length + 1)) + i in
    Bytes.get tried slot = '0' && (Bytes.set tried slot '1'; true)
  in
  let rec step pc i =
    match program.(pc) with
    | Read set -> i < length && mem line.[i] set && step (pc + 1) (i + 1)
    | At_start -> i = 0 && step (pc + 1) i
    | At_end -> i = length && step (pc + 1) i
    | Fork offset -> first_try pc i && (step (pc + 1) i || step (pc + offset) i)
    | Jump offset -> step (pc + offset) i
    | Accept -> true
  in
  let rec search i = i <= length && (step 0 i || search (i + 1)) in
  search 0

let grep (program : instruction array) (path : string) : unit =
  let print_match () line = if matches program line then Printf.printf "%s\n" line in
  In_channel.with_open_bin path (In_channel.fold_lines print_match ())

(* ---- Printing the bytecode as ML: [matches] with a function for each instruction ---- *)

let print_step (pc : int) (instruction : instruction) : unit =
  Printf.printf "  and step%d i = " pc;
  match instruction with
  | Read { negated; ranges } ->
    let test (low, high) = Printf.sprintf "%C <= line.[i] && line.[i] <= %C || " low high in
    Printf.printf "i < length && (%sfalse) = %b && step%d (i + 1)\n"
      (String.concat "" (List.map test ranges)) (not negated) (pc + 1)
  | At_start -> Printf.printf "i = 0 && step%d i\n" (pc + 1)
  | At_end -> Printf.printf "i = length && step%d i\n" (pc + 1)
  | Fork offset -> Printf.printf "first_try %d i && (step%d i || step%d i)\n" pc (pc + 1) (pc + offset)
  | Jump offset -> Printf.printf "step%d i\n" (pc + offset)
  | Accept -> print_endline "true"

let print_ml (program : instruction array) : unit =
  Printf.printf
    {|let matches line =
  let length = String.length line in
  let tried = Bytes.make (%d * (length + 1)) '0' in
  let first_try pc i =
    let slot = (pc * (length + 1)) + i in
    Bytes.get tried slot = '0' && (Bytes.set tried slot '1'; true)
  in
  let rec search i = i <= length && (step0 i || search (i + 1))
|}
    (Array.length program);
  Array.iteri print_step program;
  print_string
    {|  in
  search 0

let () =
  let print_match () line = if matches line then Printf.printf "%s\n" line in
  In_channel.with_open_bin Sys.argv.(1) (In_channel.fold_lines print_match ())
|}

let quit (message : string) : 'a =
  prerr_endline message;
  exit 1

let () =
  try
    match Sys.argv with
    | [| _; "tree"; pattern |] -> print_endline (show_tree (parse pattern))
    | [| _; "bytecode"; pattern |] -> Array.iteri print_instruction (compile (parse pattern))
    | [| _; "run"; pattern; path |] -> grep (compile (parse pattern)) path
    | [| _; "ml"; pattern |] -> print_ml (compile (parse pattern))
    | _ -> quit "usage: regex tree|bytecode|ml PATTERN, or regex run PATTERN FILE"
  with
  | Bad_pattern (at, expected) -> quit (Printf.sprintf "regex: expected %s at column %d" expected (at + 1))
  | Too_long -> quit (Printf.sprintf "regex: the pattern needs more than %d instructions" longest_program)
  | Sys_error message -> quit ("regex: " ^ message)
