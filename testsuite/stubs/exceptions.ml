(* Stubs raise, catch and read exceptions. *)
exception Stop
exception Code of int
exception Message of string
exception Many of float * int list * bool

external fail_with : int -> int = "fail_with"
external raise_again : exn -> 'a = "raise_again"
external code_of : (unit -> int) -> int = "code_of"
external text_of : exn -> string = "text_of"

let () =
  Callback.register_exception "stop" Stop;
  Callback.register_exception "code" (Code 0);
  Callback.register_exception "message" (Message "");
  Callback.register_exception "many" (Many (0., [], false))

let attempt number =
  let exception Local of int in
  Callback.register_exception "local" (Local 0);
  match fail_with number with
  | n -> Printf.sprintf "returned %d" n
  | exception Stop -> "Stop"
  | exception Code n -> Printf.sprintf "Code %d" n
  | exception Message text -> "Message " ^ text
  | exception Many (x, l, b) -> Printf.sprintf "Many %g %d %b" x (List.hd l) b
  | exception Local n -> Printf.sprintf "Local %d" n
  | exception other -> Printexc.to_string other

let[@inline never] rec under_frames depth =
  if depth = 0 then fail_with 10 else 1 + under_frames (depth - 1)

let () =
  for number = 0 to 15 do print_endline (attempt number) done;
  (* Each raise must drop the roots of the stub, and keep what the callers hold in registers. *)
  let total = ref 0 and kept = ref [] in
  for i = 1 to 50_000 do
    let text = string_of_int i and x = float i in
    try total := under_frames (i mod 5)
    with Code n ->
      total := !total + n + String.length text + truncate x;
      if i mod 10_000 = 0 then kept := text :: !kept
  done;
  Printf.printf "%d %s\n" !total (String.concat " " !kept);
  (try raise_again (Many (1., [ 2 ], true)) with Many (_, l, _) -> Printf.printf "%d\n" (List.hd l));
  List.iter
    (fun f -> Printf.printf "%d " (code_of f))
    [ (fun () -> 5); (fun () -> raise (Code 6)); (fun () -> raise Stop); (fun () -> failwith "x");
      (fun () -> fail_with 13) ];
  Printf.printf "%b %b\n"
    (try fail_with 10 = 0 with e -> e = Code 42)
    (try fail_with 0 = 0 with e -> e = Failure "other");
  print_endline (text_of (Failure "why") ^ " " ^ text_of Not_found);
  (try assert false with Assert_failure (_, line, _) -> Printf.printf "%d\n" line);
  ignore (fail_with 0)
