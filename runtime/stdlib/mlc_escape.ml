(* How a byte is written inside a literal that [quote] delimits. *)

external create : int -> bytes = "%array_create"
external unsafe_set : bytes -> int -> char -> unit = "%array_unsafe_set"
external freeze : bytes -> string = "%identity"
external code : char -> int = "%convert"
external of_code : int -> char = "%convert"

let width ~(quote : char) (c : char) : int =
  match c with
  | '\\' | '\n' | '\t' | '\r' | '\b' -> 2
  | ' ' .. '~' -> if c = quote then 2 else 1
  | _ -> 4

(* Returns the index after what it wrote. *)
let write ~(quote : char) (target : bytes) (start : int) (c : char) : int =
  let put offset c = unsafe_set target (start + offset) c in
  let digit weight = of_code (code '0' + (code c / weight mod 10)) in
  let width = width ~quote c in
  put 0 (if width = 1 then c else '\\');
  if width = 2 then
    put 1 (match c with '\n' -> 'n' | '\t' -> 't' | '\r' -> 'r' | '\b' -> 'b' | _ -> c)
  else if width = 4 then (
    put 1 (digit 100);
    put 2 (digit 10);
    put 3 (digit 1));
  start + width

let char_literal (c : char) : string =
  let text = create (width ~quote:'\'' c) in
  ignore (write ~quote:'\'' text 0 c);
  freeze text
