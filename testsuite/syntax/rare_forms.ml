(* Forms that few programs use. *)

module Grid = struct
  let ( .%() ) grid i = grid.(i).(i)
  let ( .%(;..) ) grid at = grid.(at.(0)).(at.(1))
  let ( .%(;..)<- ) grid at value = grid.(at.(0)).(at.(1)) <- value
  let ( .@{} ) text i = text.[i]
end

let () =
  let grid = Array.make_matrix 2 2 0 in
  grid.Grid.%(1; 1) <- 7;
  grid.Grid.%(0; 1) <- 3;
  Printf.printf "%d %d %c\n" grid.Grid.%(1) Grid.(grid.%(0; 1)) "abc".Grid.@{2}

(* A `;` closes the `fun` or the `let`, so the operator applies to all of it. *)
let () = fun x -> print_int x; |> fun print -> print 4
let () = let x = 5 in print_int x; |> print_newline

(* `[a; b]` uses whichever `::` and `[]` the type has. *)
module Odd = struct
  type t = [] | ( :: ) of int * t
  type truth = true of int | false

  let rec sum : t -> int = function [] -> 0 | [ a; b ] -> (10 * a) + b | x :: rest -> x + sum rest
  let weight = function true n -> n | false -> 0
end

let () = Printf.printf "%d %d\n" (Odd.sum [ 1; 2; 3 ]) Odd.(weight (true 6))

let ( < ) a b = a - b
let ( & ) a b = a * b
let ( #+ ) a b = a + b
let () = Printf.printf "%d\n" (5 < 2 & 1 #+ 2)
let length : String.(t -> int) = String.length
let () = print_int (length "four")

type shape = ..
type shape += Circle

let () = print_endline (string_of_bool ([%extension_constructor Circle] == [%extension_constructor Circle]))

(* An exception pattern may be under an annotation or an `open`. *)
let () =
  match List.assoc 1 [] with
  | (Some () | exception Stdlib.(Exit)) -> print_endline "exit"
  | Stdlib.(None | exception Not_found) -> print_endline "none"

(* The second name has a separate accent, and is the same name. *)
let été = 8
let () = print_int été

(* Of two `;`, the first ends the nearest `let` or `match`. *)
let () =
  let n = 1 in
  let n = n + 1 in
  print_int n; ;
  match n with 1 -> print_string "one" | _ -> print_string "other"; ;
  print_int n
