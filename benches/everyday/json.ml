(* Prints and parses random JSON documents; stresses a hand-written lexer, Buffer, substrings and lists. *)

type json =
  | Null
  | Bool of bool
  | Int of int
  | String of string
  | List of json list
  | Object of (string * json) list

exception Syntax_error of int

let words = [| "id"; "name"; "tags"; "a \"quoted\" word"; "children"; "line\nbreak"; "value"; "created_at" |]
let word () : string = words.(Random.int (Array.length words))

let rec random (depth : int) : json =
  match Random.int (if depth = 0 then 4 else 8) with
  | 0 -> Null
  | 1 -> Bool (Random.bool ())
  | 2 -> Int (Random.int 2_000_000 - 1_000_000)
  | 3 -> String (word ())
  | 4 | 5 -> List (List.init (Random.int 7) (fun _ -> random (depth - 1)))
  | _ -> Object (List.init (Random.int 7) (fun _ -> let key = word () in (key, random (depth - 1))))

let to_string (json : json) : string =
  let out = Buffer.create 256 in
  let quoted s =
    Buffer.add_char out '"';
    String.iter
      (function
        | '"' -> Buffer.add_string out "\\\""
        | '\n' -> Buffer.add_string out "\\n"
        | c -> Buffer.add_char out c)
      s;
    Buffer.add_char out '"'
  in
  let sequence opening closing write items =
    Buffer.add_char out opening;
    List.iteri (fun i item -> if i > 0 then Buffer.add_string out ", "; write item) items;
    Buffer.add_char out closing
  in
  let rec write = function
    | Null -> Buffer.add_string out "null"
    | Bool b -> Buffer.add_string out (string_of_bool b)
    | Int n -> Buffer.add_string out (string_of_int n)
    | String s -> quoted s
    | List items -> sequence '[' ']' write items
    | Object fields -> sequence '{' '}' (fun (k, v) -> quoted k; Buffer.add_string out ": "; write v) fields
  in
  write json;
  Buffer.contents out

type reader = { text : string; mutable pos : int }

let peek (r : reader) : char option = if r.pos < String.length r.text then Some r.text.[r.pos] else None
let advance (r : reader) : unit = r.pos <- r.pos + 1

let rec skip_blanks (r : reader) : unit =
  match peek r with
  | Some (' ' | '\n' | '\t') -> advance r; skip_blanks r
  | _ -> ()

let accept (r : reader) (c : char) : bool =
  skip_blanks r;
  peek r = Some c && (advance r; true)

let expect (r : reader) (c : char) : unit = if not (accept r c) then raise (Syntax_error r.pos)

let take_while (r : reader) (wanted : char -> bool) : string =
  let start = r.pos in
  while match peek r with Some c -> wanted c | None -> false do advance r done;
  String.sub r.text start (r.pos - start)

let parse_string (r : reader) : string =
  let out = Buffer.create 16 in
  let rec loop escaped =
    let c = match peek r with Some c -> c | None -> raise (Syntax_error r.pos) in
    advance r;
    match c with
    | '"' when not escaped -> Buffer.contents out
    | '\\' when not escaped -> loop true
    | 'n' when escaped -> Buffer.add_char out '\n'; loop false
    | c -> Buffer.add_char out c; loop false
  in
  expect r '"';
  loop false

let parse_sequence (r : reader) (closing : char) (item : reader -> 'a) : 'a list =
  let rec loop items =
    let items = item r :: items in
    if accept r ',' then loop items else (expect r closing; List.rev items)
  in
  advance r;
  if accept r closing then [] else loop []

let rec parse (r : reader) : json =
  skip_blanks r;
  match peek r with
  | Some '"' -> String (parse_string r)
  | Some '[' -> List (parse_sequence r ']' parse)
  | Some '{' -> Object (parse_sequence r '}' (fun r -> let key = parse_string r in expect r ':'; (key, parse r)))
  | Some ('-' | '0' .. '9') -> Int (int_of_string (take_while r (fun c -> c = '-' || (c >= '0' && c <= '9'))))
  | _ -> (
      match take_while r (fun c -> c >= 'a' && c <= 'z') with
      | "null" -> Null
      | "true" -> Bool true
      | "false" -> Bool false
      | _ -> raise (Syntax_error r.pos))

let () =
  Scanf.scanf " %d %d %d" @@ fun seed documents depth ->
  Random.init seed;
  let bytes = ref 0 and intact = ref 0 in
  for _ = 1 to documents do
    let document = random depth in
    let text = to_string document in
    bytes := !bytes + String.length text;
    if parse { text; pos = 0 } = document then incr intact
  done;
  Printf.printf "%d bytes, %d of %d documents intact\n" !bytes !intact documents
