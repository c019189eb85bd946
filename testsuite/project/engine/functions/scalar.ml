type _ kind =
  | Int : int kind
  | Real : float kind
  | Text : string kind
  | Day : Date.t kind
  | Any : Value.t kind

(* Each name has a function for each arity, where [None] is any. *)
let functions : (string, int option * (Value.t list -> Value.t)) Hashtbl.t = Hashtbl.create 64
let define_variadic name body = Hashtbl.add functions name (None, body)

let find name ~arity =
  let fits (wanted, _) = wanted = None || wanted = Some arity in
  match Hashtbl.find_all functions (String.lowercase_ascii name) with
  | [] -> Catalogue.unknown "function" name (List.of_seq (Hashtbl.to_seq_keys functions))
  | versions -> (
      match List.find_opt fits versions with
      | Some (_, body) -> body
      | None -> refuse "`%s` cannot take %s" name (plural arity "argument"))

let unwrap : type a. a kind -> Value.t -> a =
 fun kind value ->
  match kind with
  | Any -> value
  | Real -> Value.to_float value
  | Text -> Value.to_string value
  | Int -> ( match Value.cast Integer value with Int number -> number | _ -> assert false)
  | Day -> ( match Value.cast Date value with Date date -> date | _ -> assert false)

let wrap : type a. a kind -> a -> Value.t =
 fun kind result ->
  match kind with
  | Any -> result
  | Real -> if Float.is_nan result then Null else Real result
  | Text -> Text result
  | Int -> Int result
  | Day -> Date result

type _ signature =
  | Returns : 'a kind -> 'a signature
  | ( :: ) : 'a kind * 'b signature -> ('a -> 'b) signature

let rec arity : type f. f signature -> int = function
  | Returns _ -> 0
  | _ :: rest -> 1 + arity rest

let rec call : type f. f signature -> f -> Value.t list -> Value.t =
 fun signature body arguments ->
  match signature with
  | Returns kind -> wrap kind body
  | kind :: rest -> call rest (body (unwrap kind (List.hd arguments))) (List.tl arguments)

let define name signature body =
  let strict arguments =
    if List.mem Value.Null arguments then Value.Null else call signature body arguments
  in
  Hashtbl.add functions name (Some (arity signature), strict)
