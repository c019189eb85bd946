(* A calculator with four back ends, built on parser combinators.

     calc json '1 + 2 * 3'              the tree
     calc steps '1 + 2 * 3'             an interpreter that shows its work
     calc registers '1 + 2 * 3'         code for a register machine
     calc ml '1 + 2 * 3' | mlc --jit -  ML, which mlc turns into machine code *)

type operator = Add | Subtract | Multiply | Divide | Remainder
type expr = Number of int | Binary of operator * expr * expr

let symbol (operator : operator) : char =
  match operator with Add -> '+' | Subtract -> '-' | Multiply -> '*' | Divide -> '/' | Remainder -> '%'

(* ---- Combinators ---- *)

module Parser = struct
  type 'a outcome = Parsed of 'a * int | Failed of { at : int; expected : string }

  (* A parser reads a text from a position. *)
  type 'a t = string -> int -> 'a outcome

  let return (value : 'a) : 'a t = fun _ at -> Parsed (value, at)
  let fail (expected : string) : 'a t = fun _ at -> Failed { at; expected }

  let ( let* ) (first : 'a t) (rest : 'a -> 'b t) : 'b t =
    fun text at ->
    match first text at with
    | Parsed (value, next) -> rest value text next
    | Failed { at; expected } -> Failed { at; expected }

  (* Tries [second] only if [first] read nothing, so an error is reported where it is. *)
  let ( <|> ) (first : 'a t) (second : 'a t) : 'a t =
    fun text at ->
    match first text at with
    | Failed failure when failure.at = at -> second text at
    | outcome -> outcome

  let span (wanted : char -> bool) : string t =
    fun text at ->
    let rec stop i = if i < String.length text && wanted text.[i] then stop (i + 1) else i in
    let next = stop at in
    Parsed (String.sub text at (next - at), next)

  let blanks : string t = span (String.contains " \t\r\n")

  let token (c : char) : string t =
    fun text at ->
    if at < String.length text && text.[at] = c then blanks text (at + 1) else fail (Printf.sprintf "%C" c) text at

  let at_end (expected : string) : unit t =
    fun text at -> if at = String.length text then Parsed ((), at) else fail expected text at
end

(* ---- The grammar ---- *)

open Parser

let number : expr Parser.t =
  let* digits = span (fun c -> '0' <= c && c <= '9') in
  match int_of_string_opt digits with
  | Some n -> let* _ = blanks in return (Number n)
  | None -> fail (if digits = "" then "a number or '('" else "a smaller number")

(* Operands joined by operators that associate to the left. *)
let chain (operators : operator list) (operand : expr Parser.t) : expr Parser.t =
  let rec extend left =
    let by operator =
      let* _ = token (symbol operator) in
      let* right = operand in
      extend (Binary (operator, left, right))
    in
    List.fold_right (fun operator others -> by operator <|> others) operators (return left)
  in
  let* first = operand in
  extend first

let rec sum () : expr Parser.t =
  let bracketed =
    let* _ = token '(' in
    let* inner = sum () in
    let* _ = token ')' in
    return inner
  in
  chain [ Add; Subtract ] (chain [ Multiply; Divide; Remainder ] (bracketed <|> number))

let formula : expr Parser.t =
  let* _ = blanks in
  let* tree = sum () in
  let* () = at_end "an operator" in
  return tree

(* ---- The back ends ---- *)

let rec print_json (out : out_channel) (tree : expr) : unit =
  match tree with
  | Number n -> Printf.fprintf out "%d" n
  | Binary (operator, left, right) ->
    Printf.fprintf out {|{"op": "%c", "left": %a, "right": %a}|} (symbol operator) print_json left print_json right

let rec interpret (tree : expr) : int =
  match tree with
  | Number n -> n
  | Binary (operator, left, right) ->
    let a = interpret left in
    let b = interpret right in
    let result =
      match operator with Add -> a + b | Subtract -> a - b | Multiply -> a * b | Divide -> a / b | Remainder -> a mod b
    in
    Printf.printf "%d %c %d = %d\n" a (symbol operator) b result;
    result

(* Leaves the value in register [target], and changes no register below it. *)
let rec print_registers (target : int) (tree : expr) : unit =
  match tree with
  | Number n -> Printf.printf "r%d = %d\n" target n
  | Binary (operator, left, right) ->
    print_registers target left;
    print_registers (target + 1) right;
    Printf.printf "r%d = r%d %c r%d\n" target target (symbol operator) (target + 1)

let rec print_ml (out : out_channel) (tree : expr) : unit =
  match tree with
  | Number n -> Printf.fprintf out "%d" n
  | Binary (Remainder, left, right) -> Printf.fprintf out "(%a mod %a)" print_ml left print_ml right
  | Binary (operator, left, right) -> Printf.fprintf out "(%a %c %a)" print_ml left (symbol operator) print_ml right

let back_ends : (string * (expr -> unit)) list =
  [ ("json", Printf.printf "%a\n" print_json);
    ("steps", fun tree -> Printf.printf "%d\n" (interpret tree));
    ("registers", fun tree -> print_registers 0 tree; print_endline "return r0");
    ("ml", Printf.printf "let () = print_int %a; print_newline ()\n" print_ml) ]

let quit (message : string) : 'a =
  prerr_endline message;
  exit 1

let () =
  match Sys.argv with
  | [| _; mode; text |] when List.mem_assoc mode back_ends -> (
      match formula text 0 with
      | Parsed (tree, _) -> (try List.assoc mode back_ends tree with Division_by_zero -> quit "calc: division by zero")
      | Failed { at; expected } -> quit (Printf.sprintf "calc: expected %s at column %d" expected (at + 1)))
  | _ -> quit "usage: calc json|steps|registers|ml EXPRESSION"
