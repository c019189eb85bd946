(* A container keeps neither what was taken out of it nor, unless OCaml's does, the room for it. *)
let live () = Gc.full_major (); (Gc.stat ()).live_words
let count = 20_000
let item i = (i, i, i, i, Array.make 10 i)
(* [allowed] is in words for each item that the container once held. *)
let check name ~allowed make =
  let before = live () in
  let container = make () in
  let words = live () - before in
  ignore (Sys.opaque_identity container);
  Printf.printf "%s: %b\n" name (words < allowed * count + 1000)
let table empty () =
  let table = Hashtbl.create 16 in
  for i = 1 to count do Hashtbl.add table i (item i) done;
  empty table;
  table
let filled create add empty () =
  let container = create () in
  for i = 1 to count do add (item i) container done;
  empty container;
  container
let repeat take container = for _ = 2 to count do ignore (take container) done
let () =
  check "remove" ~allowed:1 (table (fun t -> for i = 2 to count do Hashtbl.remove t i done));
  check "clear" ~allowed:1 (table Hashtbl.clear);
  check "reset" ~allowed:0 (table Hashtbl.reset);
  check "filter" ~allowed:1 (table (Hashtbl.filter_map_inplace (fun k v -> if k = 1 then Some v else None)));
  check "iter" ~allowed:1 (table (fun t -> Hashtbl.iter (fun k _ -> Hashtbl.remove t k) t));
  check "seq" ~allowed:1 (table (fun t -> Seq.iter (Hashtbl.remove t) (Hashtbl.to_seq_keys t)));
  check "interrupted" ~allowed:1 (table (fun t ->
    try Hashtbl.iter (fun _ _ -> Hashtbl.clear t; raise Exit) t with Exit -> ()));
  check "presized" ~allowed:2 (fun () -> let t = Hashtbl.create count in Hashtbl.add t 0 (item 0); t);
  check "queue" ~allowed:0 (filled Queue.create Queue.add (repeat Queue.take));
  check "stack" ~allowed:0 (filled Stack.create Stack.push (repeat Stack.pop));
  check "dynarray" ~allowed:0 (filled Dynarray.create (Fun.flip Dynarray.add_last) Dynarray.reset);
  check "popped" ~allowed:2 (fun () ->
    let d = Dynarray.init count (fun i -> Array.make 10 i) in
    repeat Dynarray.pop_last d; d);
  check "buffer" ~allowed:0 (filled (fun () -> Buffer.create 16) (fun _ b -> Buffer.add_string b "12345678") Buffer.reset);
  check "format" ~allowed:0 (fun () ->
    let out = Format.make_formatter (fun _ _ _ -> ()) ignore in
    for i = 1 to count do Format.fprintf out "@[%d@ %s@]@," i (String.make 20 'x') done;
    Format.pp_print_flush out (); out)
