(* Maps and folds long lists without tail calls; stresses collections under a stack a million frames deep. *)

type segment = { low : int; high : int; parts : int list }

let rec segments (low : int) (count : int) : segment list =
  if count = 0 then []
  else
    let segment = { low; high = low + (count land 15); parts = [ low; count ] } in
    segment :: segments segment.high (count - 1)

let rec widen (margin : int) : segment list -> segment list = function
  | [] -> []
  | segment :: rest ->
    let wider = { segment with low = segment.low - margin; parts = List.rev segment.parts } in
    let rest = widen margin rest in
    if wider.low land 7 = 0 then rest else wider :: rest

let rec measure : segment list -> int = function
  | [] -> 0
  | { low; high; parts } :: rest -> ((measure rest * 7) + high - low + List.hd parts) land 0xFFFFFFF

let () =
  let depth = read_int () in
  let rounds = read_int () in
  for round = 1 to rounds do
    Printf.printf "%d\n" (measure (widen round (segments round depth)))
  done
