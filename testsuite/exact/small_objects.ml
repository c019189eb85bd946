(* Fields in the header, cases in the word and nodes that are reused must all be invisible. *)

type colour = Red | Black
type tree = Leaf | Node of colour * tree * int * bool * char * tree
type value = Nil | Int of int | Bool of bool | Pair of value * value | Other of int
type name = Fresh of int | Joined of name * name
type marked = { next : marked option; mutable seen : bool; mutable grade : char; number : int }

let rec show = function
  | Nil -> "nil"
  | Int n -> string_of_int n
  | Other n -> "other" ^ string_of_int n
  | Bool b -> string_of_bool b
  | Pair (a, b) -> "(" ^ show a ^ " " ^ show b ^ ")"

let () =
  let n = Sys.opaque_identity 1 in
  let values = [ Int max_int; Pair (Int min_int, Bool (n > 0)); Other n; Int (-n); Nil; Bool (n < 0); Int (2 * n); Int 0 ] in
  List.iter (fun v -> Printf.printf "%s %d\n" (show v) (Hashtbl.hash v)) (List.sort compare values);
  let options = None :: Some None :: List.init 8 (fun i -> Some (Some (Int i))) in
  List.iter (fun o -> print_string (match o with None -> "N " | Some None -> "SN " | Some (Some v) -> show v)) options;
  Printf.printf " %b %b\n" (List.mem (Int 2) values) (List.exists (fun v -> v = Nil) values);
  let[@inline never] fresh n = Fresh n in
  let a = fresh n and b = fresh n in
  Printf.printf "%b %b %b\n" (a == b) (a == a) (Joined (a, b) = Joined (b, a))

let () =
  let[@inline never] fresh n = if n > 9 then `Both (`Text "", `Text "") else `Number n in
  let rec size = function `Both (a, b) -> size a + size b | `Number n -> n | `Text s -> String.length s in
  let a = fresh (Sys.opaque_identity 1) and b = fresh (Sys.opaque_identity 1) in
  Printf.printf "%b %b %d\n" (a == b) (a == a) (size (`Both (a, b)))

let rec insert key = function
  | Leaf -> Node (Red, Leaf, key, key mod 3 = 0, Char.chr (200 + key), Leaf)
  | Node (colour, left, other, flag, letter, right) ->
    if key = other then raise Exit
    else if key < other then Node (Black, insert key left, other, not flag, letter, right)
    else Node (colour, left, other, flag, letter, insert key right)

let rec digest = function
  | Leaf -> 1
  | Node (colour, left, key, flag, letter, right) ->
    (digest left * 3) + (digest right * 5) + key + Char.code letter + Bool.to_int flag + if colour = Red then 7 else 0

let () =
  let rec grow i tree = if i = 40 then tree else grow (i + 1) (insert (i * 17 mod 41) tree) in
  Printf.printf "%d\n" (digest (grow 0 Leaf))

(* Each of these uses a list again after a function that could have rebuilt it in place. *)
let () =
  let print l = List.iter (Printf.printf "%d ") l; print_newline () in
  let make () = List.init (Sys.opaque_identity 4) succ in
  let rec reverse into = function [] -> into | x :: rest -> reverse (x * 2 :: into) rest in
  let l = make () in
  print (reverse [] (List.tl l)); print l;
  let rec negate = function [] -> [] | 4 :: _ -> raise Exit | x :: rest -> -x :: negate rest in
  let l = make () in
  print (try negate l with Exit -> l);
  let rec halve = function [] -> [] | x :: rest -> x / 2 :: halve rest in
  let l = make () in
  for _ = 1 to 2 do print (halve l) done

let () =
  let rec chain n next = if n = 0 then next else chain (n - 1) (Some { next; seen = false; grade = 'a'; number = n }) in
  let rec mark = function None -> () | Some m -> m.seen <- m.number land 1 = 0; m.grade <- '\255'; mark m.next in
  let rec total = function None -> 0 | Some m -> (if m.seen then m.number else Char.code m.grade) + total m.next in
  let marks = chain 1000 None in
  Gc.minor (); mark marks; Gc.compact ();
  Printf.printf "%d\n" (total marks)

(* Strings that differ only around the end of their first word, and each case of a table of characters. *)
let () =
  let texts = [ ""; "\000"; "a"; "a\000"; "a\000\000\000\000\000\000\006"; "abcdefg"; "abcdefg\000"; "abcdefgh"; "abcdefgi"; "abcdefghi"; "abcdefghj"; "\255" ] in
  let copy s = Bytes.to_string (Bytes.of_string s) in
  let show a b = print_int (compare a (copy b) + 1); if a = copy b then print_char '=' in
  List.iter (fun a -> List.iter (show a) texts; print_char ' ') texts;
  let sort = function 'a' .. 'z' | '_' -> 'l' | '0' .. '9' -> 'd' | '\000' | '\255' -> 'e' | '<' -> '<' | _ -> '.' in
  print_endline (String.init 256 (fun i -> sort (Char.chr i)))
