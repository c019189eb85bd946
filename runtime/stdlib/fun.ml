(* Combinators on functions. *)

external id : 'a -> 'a = "%identity"

let const (x : 'a) (_ : 'b) : 'a = x
let compose (f : 'b -> 'c) (g : 'a -> 'b) (x : 'a) : 'c = f (g x)
let flip (f : 'a -> 'b -> 'c) (y : 'b) (x : 'a) : 'c = f x y
let negate (test : 'a -> bool) (x : 'a) : bool = not (test x)

exception Finally_raised of exn

open struct
  (* Evaluated only in a program that uses [protect]. *)
  let reports_cause : unit =
    let rec describe = function
      | Finally_raised cause -> "Fun.Finally_raised: " ^ describe cause
      | other -> Mlc_exit.exception_text other
    in
    Mlc_exit.describe := describe
end

let protect ~(finally : unit -> unit) (work : unit -> 'a) : 'a =
  reports_cause;
  let finish () = try finally () with failure -> raise (Finally_raised failure) in
  match work () with
  | result -> finish (); result
  | exception failure ->
    let trace = Mlc_trace.latest () in
    finish ();
    Mlc_trace.raise_with failure trace
