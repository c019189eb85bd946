(* Where `Match_failure` and `Assert_failure` say that they come from. *)
[@@@warning "-8"]

let report action =
  try ignore (action ())
  with Match_failure (_, line, column) | Assert_failure (_, line, column) ->
    Printf.printf "%d:%d\n" line column

let none = Sys.opaque_identity None
let first (Some x) y = x + y
let second x (Some y) = x + y
let labelled ~a:(Some x) () = x
let cases x = function Some y -> x + y

let () =
  report (fun () -> first none 1);
  report (fun () -> second 1 none);
  report (fun () -> labelled ~a:none ());
  report (fun () -> cases 1 none);
  report (fun () -> (function Some x -> x) none);
  report (fun () -> (fun (Some x) -> x) none);
  report (fun () -> (fun y (Some x) -> x + y) 1 none);
  report (fun () -> 1 + (match none with Some x -> x));
  report (fun () -> 1 + begin match none with Some x -> x end);
  report (fun () -> 1 + (let (Some x) = none in x));
  report (fun () -> let y = 1 and (Some x) = none in x + y);
  report (fun () -> 1 + ((assert false)));
  report (fun () -> begin assert (none <> None) end);
  report (fun () -> let (Some x) = none and y = 1 in x + y);
  report (fun () -> 1 + (let [| x |] = [||] in x));
  report (fun () -> let module M = struct let (Some x) = none end in 1);
  report (fun () -> begin function Some x -> x end none);
  report (fun () -> let ( let* ) x f = f x in let* (Some x) = none in x);
  report (fun () -> (object method m (Some x) = x end)#m none)
