(* Sets and maps share a tree, but OCaml hashes their nodes differently. *)
module S = Set.Make (Int)
module M = Map.Make (Int)
module Pairs = Set.Make (struct type t = int * int let compare = compare end)
module Maps = Set.Make (struct type t = int M.t let compare = M.compare compare end)

type any = Any : 'a -> any

let show hash = print_int hash; print_newline ()
let set () = S.of_list [ 1; 2; 3 ]
let map () = M.of_list [ (1, 2); (3, 4) ]
let pairs () = Pairs.of_list [ (1, 2); (3, 4) ]

let () =
  List.iter show Hashtbl.[ hash (set ()); hash (map ()); hash (pairs ()); hash (Maps.singleton (map ())) ];
  let values = [ Any (S.of_list [ 1; 2 ]); Any (M.singleton 1 2.5); Any (Pairs.singleton (1, 2)); Any S.empty ] in
  List.iter (fun (Any x) -> show (Hashtbl.hash x); show (compare x x)) values
