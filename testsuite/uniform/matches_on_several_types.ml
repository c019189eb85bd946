(* One column of a match may have another type in each row. *)
type _ ty = Int : int ty | Text : string ty | Real : float ty | Pair : 'a ty * 'b ty -> ('a * 'b) ty | List : 'a ty -> 'a list ty | Option : 'a ty -> 'a option ty | Truth : bool ty | Array : 'a ty -> 'a array ty | Wide : int64 ty
let rec describe : type a. a ty -> a -> string = fun ty value ->
  match ty, value with
  | Int, 0 -> "zero" | Text, "" -> "empty" | Real, 0. -> "none" | Truth, true -> "yes" | Wide, 7L -> "seven"
  | List _, [] -> "nil" | Option _, None -> "absent" | Array _, [||] -> "bare"
  | List Int, [ (1 | 2) as n ] -> "just " ^ string_of_int n
  | Pair (Int, Real), (1, x) when x > 0. -> "unit " ^ string_of_float x
  | Array Real, [| x; y |] -> string_of_float (x +. y)
  | Int, n -> string_of_int n | Text, s -> s | Real, x -> string_of_float x | Truth, _ -> "no" | Wide, n -> Int64.to_string n
  | Pair (a, b), (x, y) -> describe a x ^ "," ^ describe b y
  | List a, x :: rest -> describe a x ^ ";" ^ describe ty rest
  | Option a, Some x -> describe a x
  | Array a, items -> describe a items.(0)
let () =
  List.iter print_endline [ describe Int 0; describe Text ""; describe Real 2.5; describe (List Int) [ 2 ]; describe (List Real) [ 0.; 1. ];
    describe (Pair (Int, Real)) (1, 2.); describe (Pair (Truth, Option Wide)) (false, Some 7L); describe (Array Real) [| 1.; 2. |];
    describe (Array (List Text)) [| [ "a" ] |]; describe (Option (Option Int)) (Some None) ]
let default : type a. a ty -> a = function Int -> 1 | Real -> 1.5 | Text -> "t" | Truth -> true | Wide -> 2L | List _ -> [] | Option _ -> None | Array _ -> [||] | Pair _ -> raise Exit
let () = Printf.printf "%d %g %s %b %Ld %d\n" (default Int) (default Real) (default Text) (default Truth) (default Wide) (List.length (default (List Real)))
