(* Combinators on functions. *)

external id : 'a -> 'a = "%identity"

let const (x : 'a) (_ : 'b) : 'a = x
let compose (f : 'b -> 'c) (g : 'a -> 'b) (x : 'a) : 'c = f (g x)
let flip (f : 'a -> 'b -> 'c) (y : 'b) (x : 'a) : 'c = f x y
let negate (test : 'a -> bool) (x : 'a) : bool = not (test x)

exception Finally_raised of exn

let protect ~(finally : unit -> unit) (work : unit -> 'a) : 'a =
  let finish () = try finally () with failure -> raise (Finally_raised failure) in
  match work () with
  | result -> finish (); result
  | exception failure -> finish (); raise failure
