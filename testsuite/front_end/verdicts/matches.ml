(* accepted *)
type _ t = Int : int t | Bool : bool t
let f : int t -> int = function Int -> 0

(* warned: no case for `Bool` *)
type _ t = Int : int t | Bool : bool t
let f : type a. a t -> int = function Int -> 0

(* accepted *)
type _ t = Int : int t | Bool : bool t
let f : type a. a t * a t -> int = function Int, Int -> 0 | Bool, Bool -> 1

(* warned: no case for `(Bool, false)` *)
type _ t = Int : int t | Bool : bool t
let f : type a. a t * a -> int = function Int, _ -> 0 | Bool, true -> 1

(* accepted *)
type _ t = Int : int t | Bool : bool t
let f : char t option -> int = function None -> 0 | Some _ -> .

(* refused: cannot be refuted *)
type _ t = Int : int t | Bool : bool t
let f : int t option -> int = function None -> 0 | Some _ -> .

(* accepted *)
type empty = |
let f : int * empty -> int = function _ -> .

(* refused: cannot be refuted *)
type empty = |
let f : empty Lazy.t -> int = function (lazy _) -> .

(* warned: no case for ``B` *)
let f (x : [ `A | `B ]) = match x with `A -> 0

(* accepted *)
let f = function `A -> 0 | _ -> 1
let _ = f `B

(* refused: `B *)
let f = function `A, true -> 0 | _, false -> 1 | `A, _ -> 2
let _ = f (`B, false)

(* accepted *)
let f = function `A, true -> 0 | _, false -> 1 | _, true -> 2
let _ = f (`B, false)
