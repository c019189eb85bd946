(* accepted *)
let f = function `A -> 1 | `B n -> n
let g = function `A -> 1 | `C -> 2
let both x = f x + g x
let _ = both `A

(* refused: expected *)
let f = function `A -> 1 | `B n -> n
let g = function `A -> 1 | `C -> 2
let both x = f x + g x
let _ = both `C

(* accepted *)
let f = function `A n -> n | `B -> 0
let g = function `A s -> String.length s | `B -> 0
let _ = (fun x -> f x + g x) `B

(* refused: expected *)
let f = function `A n -> n | `B -> 0
let g = function `A s -> String.length s | `B -> 0
let both x = f x + g x
let _ = both (`A 1)

(* refused: expected *)
let _ = [ `A; `A 1 ]

(* refused: expected *)
let _ = [ `azdwbie; `c7diagq ]

(* accepted *)
let rec length = function `Nil -> 0 | `Cons (_, rest) -> 1 + length rest
type 'a list = [ `Nil | `Cons of 'a * 'a list ]
type 'a same = [ `Nil | `Cons of 'a * 'a same ]
let f (x : int list) = length (x : int same)

(* refused: expected *)
type t = private [> `A ]
let _ : t = `B

(* accepted *)
let f : 'a. ([> `A ] as 'a) -> 'a = fun _ -> `A

(* refused: expected *)
let f : 'a. ([> `A ] as 'a) -> 'a = fun _ -> `B

(* accepted *)
let area o = o#width * o#height
let _ = area (object method width = 1 method height = 2 method name = "" end)

(* refused: expected *)
let area o = o#width * o#height
let _ = area (object method width = 1 end)

(* accepted *)
let f (x : < m : 'a 'b. 'a -> 'b -> 'a >) : < m : 'd 'c. 'c -> 'd -> 'c > = x

(* refused: expected *)
let f (x : < m : 'a. 'a -> 'a >) : < m : 'a. 'a -> 'b > = x

(* refused: does not allow the tag *)
let f x = ignore (match x with `A | `B -> 1); ignore (x : [ `A ])
