(* Serves skewed requests from a large least-recently-used cache; stresses a big mutable heap and the write barrier. *)

type entry = { key : int; mutable history : int list; mutable newer : entry; mutable older : entry }
type cache = { capacity : int; entries : (int, entry) Hashtbl.t; ends : entry }

let create (capacity : int) : cache =
  let rec ends = { key = -1; history = []; newer = ends; older = ends } in
  { capacity; entries = Hashtbl.create 1024; ends }

let unlink (entry : entry) : unit =
  entry.newer.older <- entry.older;
  entry.older.newer <- entry.newer

let make_newest (cache : cache) (entry : entry) : unit =
  entry.older <- cache.ends.older;
  entry.newer <- cache.ends;
  cache.ends.older.newer <- entry;
  cache.ends.older <- entry

let evict (cache : cache) : unit =
  let oldest = cache.ends.newer in
  unlink oldest;
  Hashtbl.remove cache.entries oldest.key

(* Returns whether the key was in the cache. *)
let request (cache : cache) (time : int) (key : int) : bool =
  match Hashtbl.find_opt cache.entries key with
  | Some entry ->
    entry.history <- time :: List.filteri (fun i _ -> i < 2) entry.history;
    unlink entry;
    make_newest cache entry;
    true
  | None ->
    if Hashtbl.length cache.entries >= cache.capacity then evict cache;
    let entry = { key; history = [ time ]; newer = cache.ends; older = cache.ends } in
    Hashtbl.add cache.entries key entry;
    make_newest cache entry;
    false

let () =
  Scanf.scanf " %d %d %d" @@ fun seed capacity requests ->
  Random.init seed;
  let cache = create capacity in
  let hits = ref 0 in
  for time = 1 to requests do
    if request cache time (Random.int (1 + Random.int (4 * capacity))) then incr hits
  done;
  let recorded = Hashtbl.fold (fun _ entry sum -> List.fold_left ( + ) sum entry.history) cache.entries 0 in
  Printf.printf "%d hits, oldest key %d, history %d\n" !hits cache.ends.newer.key recorded
