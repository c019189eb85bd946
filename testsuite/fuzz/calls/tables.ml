(* Hashtbl, with callbacks that raise, and that change the table under a traversal. *)
open Sequence

module Crowded = Hashtbl.Make (struct type t = int let equal = Int.equal let hash key = key / 4 end)

module Calls (Table : Hashtbl.S with type key = int) = struct
  let start () =
    let table = ref (Table.create (pick [| -1; 0; 16; 17; 200 |])) and keys = pick [| 8; 60; 600 |] in
    let key () = Random.int keys and fresh = ref 0 in
    let value () = incr fresh; int !fresh in
    let binding = pair int Fun.id in
    let on name show f () = let key = key () in call (sprintf "%s %d" name key) show (fun () -> f !table key) in
    let many f = for _ = 1 to Random.int keys do f (key ()) done in
    let meddle visited =
      match Random.int 40 with
      | 0 | 1 | 2 | 3 -> Table.remove !table visited
      | 4 | 5 | 6 -> Table.remove !table (key ())
      | 7 | 8 -> Table.replace !table (key ()) (value ())
      | 9 -> Table.add !table (key ()) (value ())
      | 10 when one_in 8 -> many (fun key -> Table.add !table key (value ()))
      | 11 when one_in 8 -> (if Random.bool () then Table.clear else Table.reset) !table
      | 12 when one_in 4 -> Table.iter (fun _ _ -> sometimes_fail ()) !table
      | 13 -> note (int (Table.length (Table.copy !table)))
      | _ -> ()
    in
    [| on "add" unit (fun table key -> Table.add table key (value ()));
       on "replace" unit (fun table key -> Table.replace table key (value ()));
       on "remove" unit Table.remove;
       on "find" Fun.id Table.find;
       on "find_opt" (option Fun.id) Table.find_opt;
       on "find_all" (list Fun.id) Table.find_all;
       on "mem" bool Table.mem;
       on "add many" unit (fun table _ -> many (fun key -> Table.add table key (value ())));
       on "remove many" unit (fun table _ -> for _ = 1 to 6 do many (Table.remove table) done);
       on "clear" unit (fun table _ -> if one_in 4 then Table.clear table);
       on "reset" unit (fun table _ -> if one_in 4 then Table.reset table);
       on "copy" unit (fun old key -> table := Table.copy old; Table.remove old key);
       on "length" int (fun table _ -> Table.length table);
       on "stats" (array int) (fun table _ -> (Table.stats table).bucket_histogram);
       on "fold" (list binding) (fun table _ -> Table.fold (fun k v rest -> (k, v) :: rest) table []);
       on "iter" unit (fun table _ ->
         let left = ref 300 in
         Table.iter (fun k v -> note (binding (k, v)); decr left; if !left > 0 then meddle k) table);
       on "filter_map_inplace" unit (fun table _ ->
         let share = between 1 6 in
         Table.filter_map_inplace (fun k v -> note (binding (k, v)); if one_in share then Some (value ()) else None) table);
       on "to_seq" (list binding) (fun table _ -> List.of_seq (Table.to_seq table));
       on "remove along to_seq" unit (fun table _ ->
         Seq.iter (fun key -> note (int key); Table.remove table key) (Table.to_seq_keys table));
       on "replace_seq" unit (fun table _ ->
         Table.replace_seq table (Seq.init 20 (fun _ -> sometimes_fail (); let k = key () in (k, value ())))) |]
end

module Plain = struct
  include Hashtbl
  type key = int
  type 'a t = (int, 'a) Hashtbl.t
  let create size = create size
end

module On_plain = Calls (Plain)
module On_crowded = Calls (Crowded)

let () = run ~length:60 @@ fun () -> if Random.bool () then On_plain.start () else On_crowded.start ()
