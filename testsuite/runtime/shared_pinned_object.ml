(* Many old objects point to one that a frame holds. It is then written, replaced in them, and dropped. *)
type item = { id : int; mutable owner : int list ref }

let round k =
  let owner = ref [ k ] in
  let items = List.init 100_000 (fun id -> { id; owner }) in
  Gc.minor ();
  owner := List.init 10 (( * ) k);
  List.iter (fun item -> if item.id mod 3 = 0 then item.owner <- ref [ item.id ]) items;
  Gc.minor ();
  ignore (Sys.opaque_identity (List.init 50_000 Fun.id));
  if k mod 2 = 0 then Gc.compact ();
  let total = List.fold_left (fun total item -> List.fold_left ( + ) total !(item.owner)) 0 items in
  Printf.printf "%d %b\n" total ((List.nth items 1).owner == owner);
  List.nth items 2

let () =
  let kept = round 1 in
  for k = 2 to 4 do ignore (round k) done;
  Gc.full_major ();
  List.iter print_int !(kept.owner)
