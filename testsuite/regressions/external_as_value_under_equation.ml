(* An external keeps its own type where a GADT's equation lets it pass for another. *)
type _ kind = Int : int kind | Float : float kind
let show : type a. a kind -> a -> string = function Int -> string_of_int | Float -> string_of_float
let add : type a. a kind -> a -> a -> a = function Int -> ( + ) | Float -> ( +. )
let negate (type a) (kind : a kind) (items : a list) : a list =
  let each (f : a -> a) = List.map f items in
  match kind with Int -> each ( ~- ) | Float -> each sqrt
type any = Any : 'a kind * 'a -> any
let () =
  List.iter
    (fun (Any (kind, x)) -> List.iter (fun y -> print_endline (show kind y)) (negate kind [ add kind x x ]))
    [ Any (Int, 3); Any (Float, 2.) ]
