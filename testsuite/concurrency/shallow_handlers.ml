(* Shallow handlers change at each resumption, and records of handlers forward what they lack. *)
open Effect
type _ Effect.t += Send : float -> unit Effect.t | Receive : string Effect.t | Other : int Effect.t

let rec sending : type a. (a, int) Shallow.continuation -> a -> int = fun k v ->
  Shallow.continue_with k v
    { retc = succ; exnc = raise;
      effc = (fun (type c) (e : c Effect.t) ->
          match e with
          | Send x -> Some (fun (k : (c, _) Shallow.continuation) -> receiving k (string_of_float x))
          | Receive -> Some (fun k -> Shallow.discontinue_with k Exit { retc = Fun.id; exnc = (fun _ -> -1); effc = (fun _ -> None) })
          | _ -> None) }
and receiving (k : (unit, int) Shallow.continuation) text =
  Shallow.continue_with k ()
    { retc = pred; exnc = raise;
      effc = (fun (type c) (e : c Effect.t) ->
          match e with Receive -> Some (fun (k : (c, _) Shallow.continuation) -> sending k text) | _ -> None) }

let talk n =
  for i = 1 to n do perform (Send (float (i + perform Other))); print_endline (perform Receive) done;
  if n > 2 then String.length (perform Receive) else n

let () =
  let run n = Deep.try_with (sending (Shallow.fiber talk)) n
      { effc = (fun (type c) (e : c Effect.t) ->
            match e with Other -> Some (fun (k : (c, _) Deep.continuation) -> Deep.continue k 10) | _ -> None) } in
  Printf.printf "%d\n" (run 2);
  Printf.printf "%d\n" (run 3);
  (try ignore (sending (Shallow.fiber talk) 1) with e -> print_endline (Printexc.to_string e));
  let k = Shallow.fiber talk in
  Printf.printf "%d\n" (sending k 0);
  try ignore (sending k 0) with e -> print_endline (Printexc.to_string e)
