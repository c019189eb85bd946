type t = Null | Bool of bool | Int of int | Real of float | Text of string | Date of Date.t

let of_literal : Ast.literal -> t = function
  | Null -> Null
  | Int number -> Int number
  | Float number -> Real number
  | String text -> Text text
  | Bool truth -> Bool truth

let kind : t -> Ast.kind option = function
  | Null -> None
  | Bool _ -> Some Boolean
  | Int _ -> Some Integer
  | Real _ -> Some Real
  | Text _ -> Some Text
  | Date _ -> Some Date

let to_string = function
  | Null -> ""
  | Bool truth -> string_of_bool truth
  | Int number -> string_of_int number
  | Real number when Float.is_integer number && abs_float number < 1e15 ->
      Printf.sprintf "%.1f" number
  | Real number -> Printf.sprintf "%.12g" number
  | Text text -> text
  | Date date -> Date.to_string date

let describe value =
  match kind value with
  | Some kind -> Printf.sprintf "the %s `%s`" (Spelling.kind kind) (to_string value)
  | None -> "null"

let parse (kind : Ast.kind) text =
  (* OCaml would also read 0x1F, 1_000 and nan. *)
  let is_decimal = String.for_all (String.contains "0123456789+-.eE") text in
  match kind with
  | (Integer | Real) when not is_decimal -> None
  | Integer -> Option.map (fun it -> Int it) (int_of_string_opt text)
  | Real -> Option.map (fun it -> Real it) (float_of_string_opt text)
  | Boolean -> Option.map (fun it -> Bool it) (bool_of_string_opt (String.lowercase_ascii text))
  | Date -> Option.map (fun it -> Date it) (Date.parse text)
  | Text -> Some (Text text)

let cast (wanted : Ast.kind) value =
  let converted =
    match (wanted, value) with
    | _, Null -> Some Null
    | _ when kind value = Some wanted -> Some value
    | Integer, Real number -> Some (Int (truncate number))
    | Integer, Bool truth -> Some (Int (Bool.to_int truth))
    | Boolean, Int number -> Some (Bool (number <> 0))
    | _ -> parse wanted (to_string value)
  in
  match converted with
  | Some result -> result
  | None -> refuse "%s is not a valid %s" (describe value) (Spelling.kind wanted)

let to_float = function
  | Int number -> float number
  | Real number -> number
  | other -> refuse "%s is not a number" (describe other)

let compare left right =
  match (left, right) with
  | Int left, Int right -> Int.compare left right
  | (Int _ | Real _), (Int _ | Real _) -> Float.compare (to_float left) (to_float right)
  | _ -> Stdlib.compare left right

let hash = function Int number -> Hashtbl.hash (Real (float number)) | other -> Hashtbl.hash other

let truth = function
  | Null -> None
  | Bool truth -> Some truth
  | other -> refuse "%s is neither true nor false" (describe other)

let is_true value = truth value = Some true

let arithmetic (operator : Ast.arithmetic) left right =
  match (operator, left, right) with
  | (`Divide | `Remainder), _, (Int 0 | Real 0.) -> refuse "division by zero"
  | `Add, Date date, Int days -> Date (Date.add date days)
  | `Subtract, Date date, Int days -> Date (Date.add date (-days))
  | `Subtract, Date last, Date first -> Int ((last :> int) - (first :> int))
  | _ -> (
      let on_ints, on_floats =
        match operator with
        | `Add -> (( + ), ( +. ))
        | `Subtract -> (( - ), ( -. ))
        | `Multiply -> (( * ), ( *. ))
        | `Divide -> (( / ), ( /. ))
        | `Remainder -> (( mod ), Float.rem)
      in
      match (left, right) with
      | Int left, Int right -> Int (on_ints left right)
      | _ ->
          let left = to_float left in
          Real (on_floats left (to_float right)))

let rec comparison (operator : Ast.comparison) left right =
  match (left, right) with
  | Date _, Text _ -> comparison operator left (cast Date right)
  | Text _, Date _ -> comparison operator (cast Date left) right
  | _ -> (
      let order = compare left right in
      match operator with
      | `Equal -> order = 0
      | `Unequal -> order <> 0
      | `Less -> order < 0
      | `At_most -> order <= 0
      | `Greater -> order > 0
      | `At_least -> order >= 0)

(** One operand that is [decisive] gives the result, even if the other is unknown. *)
let connective ~decisive left right =
  match (truth left, truth right) with
  | Some truth, _ when truth = decisive -> left
  | _, Some truth when truth = decisive -> right
  | Some _, Some _ -> Bool (not decisive)
  | _ -> Null

let apply (operator : Ast.operator) left right =
  match (operator, left, right) with
  | `And, _, _ -> connective ~decisive:false left right
  | `Or, _, _ -> connective ~decisive:true left right
  | _, Null, _ | _, _, Null -> Null
  | (#Ast.arithmetic as operator), _, _ -> arithmetic operator left right
  | (#Ast.comparison as operator), _, _ -> Bool (comparison operator left right)
  | `Concatenate, _, _ -> Text (to_string left ^ to_string right)
  | `Like, _, _ -> Bool (Like.matches ~pattern:(to_string right) (to_string left))
