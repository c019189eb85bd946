(* Cases that only resume, as their last act, mixed with every other kind of handler. *)
open Effect
open Effect.Deep

type _ Effect.t +=
  | Get : int t | Put : int -> unit t | Scale : float t | Log : string -> unit t
  | Yield : int -> unit t | Divide : int * int -> int t | Lost : unit t

let say = Printf.printf "%s\n"

let with_state (start : int) f =
  let state = ref start in
  match f () with
  | result -> (result, !state)
  | effect Get, k -> continue k !state
  | effect Put n, k -> perform (Log (string_of_int n)); state := n; continue k ()

let with_scale (scale : float) f =
  try_with f () { effc = (fun (type a) (e : a t) ->
    match e with
    | Scale -> Some (fun (k : (a, _) continuation) -> continue k scale)
    | Get -> print_string "[looked] "; None
    | _ -> None) }

let with_log f = match f () with x -> x | effect Log text, k -> say ("log " ^ text); continue k ()

(* The case of an inner handler performs an effect that stops the outer fiber. *)
type step = Done | Next of string * (unit, step) continuation
let lines f = match f () with _ -> Done | effect Log text, k -> Next (text, k)

let rec drain = function
  | Done -> say "done"
  | Next (text, k) -> say ("line " ^ text); drain (continue k ())

let answer_or_fail k a b = if b = 0 then discontinue k Division_by_zero else continue k (a / b)

let dividing f =
  match f () with
  | n -> string_of_int n
  | exception Not_found -> "the body raised"
  | effect Divide (a, b), k ->
    if a < 0 then "gave up" else if a = 13 then raise Not_found else answer_or_fail k a b

let count_to n () =
  for _ = 1 to n do perform (Put (perform Get + 1)) done;
  perform Scale *. float (perform Get)

let rec sum_shallowly : type a. (a, unit) Shallow.continuation -> a -> int -> int = fun k x sum ->
  Shallow.continue_with k x
    { retc = (fun () -> sum); exnc = raise;
      effc = (fun (type b) (e : b t) ->
        match e with
        | Yield n -> Some (fun (k : (b, _) Shallow.continuation) -> sum_shallowly k () (sum + n))
        | _ -> None) }

let () =
  let x, n = with_log (fun () -> with_state 5 (fun () -> with_scale 1.5 (count_to 2))) in
  Printf.printf "%g %d\n" x n;
  drain (lines (fun () -> with_scale 2. (fun () -> with_state 0 (count_to 3))));
  (* A generator that is resumed under another handler each time. *)
  let scales () = for _ = 1 to 3 do perform (Log (string_of_float (perform Scale))) done in
  let rec under (scale : float) = function
    | Done -> ()
    | Next (text, k) -> say text; under (scale +. 1.) (with_scale scale (fun () -> continue k ()))
  in
  under 2. (with_scale 1. (fun () -> lines scales));
  let divide a b () =
    Fun.protect ~finally:(fun () -> print_string "finally ") (fun () ->
        with_scale 0. (fun () -> try perform (Divide (a, b)) with _ -> -1))
  in
  List.iter (fun (a, b) -> say (try dividing (divide a b) with Not_found -> "the case raised"))
    [ (12, 4); (12, 0); (-1, 1); (13, 1); (9, 3) ];
  let twice = match perform Get + perform Get with n -> n | effect Get, k -> 10 * continue k 2 in
  let yields () = for i = 1 to 4 do perform (Yield (i * perform Get)) done in
  let sum, _ = with_state 7 (fun () -> sum_shallowly (Shallow.fiber yields) () 0) in
  Printf.printf "%d %d\n" twice sum;
  say (fst (with_state 0 (fun () -> try perform Lost; "handled" with Unhandled Lost -> "lost")));
  let total, _ = with_state 3 (fun () ->
      let total = ref 0 in
      for _ = 1 to 200_000 do total := !total + perform Get done;
      !total) in
  Printf.printf "%d\n" total
