open Scalar

let rec find_from start text part =
  if start + String.length part > String.length text then None
  else if String.sub text start (String.length part) = part then Some start
  else find_from (start + 1) text part

let split text separator =
  let rec from start =
    match find_from start text separator with
    | Some stop when separator <> "" ->
        List.cons (String.sub text start (stop - start)) (from (stop + String.length separator))
    | _ -> [ String.sub text start (String.length text - start) ]
  in
  from 0

let position text part =
  let characters_before offset = 1 + Utf8.length (String.sub text 0 offset) in
  Option.fold (find_from 0 text part) ~none:0 ~some:characters_before

let field text separator number =
  if number < 1 then refuse "fields count from 1"
  else Option.value (List.nth_opt (split text separator) (number - 1)) ~default:""

let () =
  List.iter
    (fun (name, body) -> define name (Text :: Returns Text) body)
    [
      ("upper", String.uppercase_ascii);
      ("lower", String.lowercase_ascii);
      ("trim", String.trim);
      ("reverse", Utf8.reverse);
      ("hex", Checksum.hex);
      ("md5", fun text -> Digest.to_hex (Digest.string text));
    ];
  define "length" (Text :: Returns Int) Utf8.length;
  define "crc32" (Text :: Returns Int) Checksum.crc32;
  define "instr" (Text :: Text :: Returns Int) position;
  define "levenshtein" (Text :: Text :: Returns Int) Utf8.distance;
  define "split_part" (Text :: Text :: Int :: Returns Text) field;
  define "substr" (Text :: Int :: Returns Text) (fun text first ->
      Utf8.slice text ~first:(first - 1) ~count:max_int);
  define "substr" (Text :: Int :: Int :: Returns Text) (fun text first count ->
      Utf8.slice text ~first:(first - 1) ~count);
  define "replace" (Text :: Text :: Text :: Returns Text) (fun text old fresh ->
      String.concat fresh (split text old));
  define "repeat" (Text :: Int :: Returns Text) (fun text count ->
      String.concat "" (List.init (max 0 count) (Fun.const text)));
  define "lpad" (Text :: Int :: Returns Text) (fun text width -> Utf8.pad `Left ~width text);
  define "rpad" (Text :: Int :: Returns Text) (fun text width -> Utf8.pad `Right ~width text)
