(* Ephemerons of one, two and many keys, with their tables and buckets. *)
module Key = struct type t = int ref let equal a b = !a = !b let hash a = !a mod 5 end
module One = Ephemeron.K1.Make (Key)
module Two = Ephemeron.K2.Make (Key) (String)
module Many = Ephemeron.Kn.Make (Key)

let keys = Array.init 100 ref
let show = function Some n -> print_int n; print_char ' ' | None -> print_string "- "
let show_stats (s : Hashtbl.statistics) = Printf.printf "%d in %d, at most %d\n" s.num_bindings s.num_buckets s.max_bucket_length

let () =
  let table = One.create 1 in
  Array.iter (fun key -> One.add table key !key) keys;
  One.add table keys.(3) 33;
  One.replace table keys.(4) 44;
  let copy = One.copy table in
  List.iter (Printf.printf "%d ") (One.find_all table (ref 3));
  One.remove table keys.(3);
  List.iter (fun n -> show (One.find_opt table (ref n))) [ 3; 4; 100 ];
  show (One.find_opt copy keys.(3));
  show_stats (One.stats table);
  (fun [@inline never] () -> for n = 200 to 209 do One.add table (ref n) n done) ();
  Gc.full_major ();
  show_stats (One.stats table);
  show_stats (One.stats_alive table);
  One.clean table;
  Printf.printf "%d %b\n" (One.length table) (One.mem table keys.(99));
  One.reset table;
  show_stats (One.stats table)

let name = String.make 2 'x'

let () =
  let pairs = Two.of_seq (List.to_seq [ ((keys.(1), name), 1); ((keys.(2), String.make 1 'y'), 2) ]) in
  let rows = Many.create 4 in
  Many.add rows [||] 0;
  Many.add rows [| keys.(1); keys.(2) |] 12;
  Many.add rows [| keys.(1); ref (Sys.opaque_identity 3) |] 13;
  Gc.full_major ();
  show (Two.find_opt pairs (ref 1, "xx"));
  show (Two.find_opt pairs (ref 2, "y"));
  List.iter (fun row -> show (Many.find_opt rows (Array.map ref row))) [ [||]; [| 1 |]; [| 1; 2 |]; [| 1; 3 |] ];
  let open Ephemeron in
  show (K1.query (K1.make keys.(0) 5) keys.(0));
  show (K1.query (K1.make keys.(0) 5) (ref 0));
  show (Kn.query (Kn.make keys 6) (Array.copy keys));
  let bucket = K2.Bucket.make () in
  K2.Bucket.add bucket keys.(0) name 1;
  K2.Bucket.add bucket keys.(0) name 2;
  show (K2.Bucket.find bucket keys.(0) name);
  K2.Bucket.remove bucket keys.(0) name;
  show (K2.Bucket.find bucket keys.(0) name);
  print_int (K2.Bucket.length bucket);
  print_newline ()

let () =
  let open Obj.Ephemeron in
  let first = create 2 and second = create 2 in
  set_key first 0 (Obj.repr name);
  set_data first (Obj.repr (ref (Sys.opaque_identity 8)));
  blit_key first 0 second 1 1;
  blit_data first second;
  set_key second 0 (Obj.repr (ref (Sys.opaque_identity 0)));
  Gc.full_major ();
  show (Option.map (fun data -> !(Obj.obj data)) (get_data_copy first));
  Printf.printf "%b %b %b\n" (check_key second 0) (check_key second 1) (check_data second);
  try unset_key first 2 with Invalid_argument text -> print_endline text
