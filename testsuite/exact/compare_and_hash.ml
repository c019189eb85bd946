(* Types whose layout is not OCaml's still compare and hash as OCaml's do. *)
let relate name a b =
  Printf.printf "%s: %b %b %d %d %d %d\n" name (a = b) (a < b) (compare a b) (Hashtbl.hash a)
    (Hashtbl.hash b) (Hashtbl.hash_param 100 200 [ a; b ])

let table bindings = Hashtbl.of_seq (List.to_seq bindings)
let numbered n = table (List.init n (fun i -> (i, string_of_int i)))

module M = Map.Make (String)
module P = Set.Make (struct type t = string * int let compare = compare end)

type metres = Metres of float [@@unboxed]
type name = { text : string } [@@unboxed]
type box = { width : metres; height : metres }
type tree = Children of tree list [@@unboxed]

exception Code of int
exception Other of string

let () =
  relate "tables" (table [ (1, 2); (3, 4) ]) (table [ (3, 4); (1, 2) ]);
  relate "tables that differ" (table [ (1, 2); (3, 4) ]) (table [ (1, 2); (4, 4) ]);
  relate "large tables" (numbered 2000) (numbered 1999);
  let shrunk = numbered 12 in
  Hashtbl.remove shrunk 11;
  relate "after removal" shrunk (numbered 11);
  let hidden = table [ (1, 1.5) ] in
  Hashtbl.add hidden 1 nan;
  relate "hidden binding" hidden (Hashtbl.copy hidden);
  relate "nested tables" (table [ ("a", numbered 2) ]) (table [ ("a", numbered 3) ]);
  let bindings = [ ("a", 1); ("b", 2); ("c", 3); ("d", 4) ] in
  relate "maps" (M.of_list bindings) (M.of_list (List.rev bindings));
  relate "empty map" M.empty (M.singleton "x" [ 1.5 ]);
  relate "sets of pairs" (P.of_list bindings) (P.of_list (List.tl bindings));
  let forced x = let it = lazy (Fun.id x) in ignore (Lazy.force it); it in
  relate "lazy" (lazy 3) (forced 3);
  relate "lazy inside" (1, forced [ "a"; "b" ], lazy None) (1, lazy [], forced (Some 2.5));
  let x = 5 in
  List.iter (Printf.printf "%b ")
    [ Lazy.is_val (lazy x); Lazy.is_val (lazy (fun () -> x)); Lazy.is_val (lazy "s");
      Lazy.is_val (lazy (x + 1)); Lazy.is_val (lazy (Some x)); Lazy.is_val (lazy (x : int)) ];
  let rec again = lazy (fun n -> if n = 0 then 0 else Lazy.force again (n - 1)) in
  Printf.printf "%d\n" (Lazy.force again 3);
  relate "unboxed" (Metres 1.5, { text = "a" }) (Metres 1.5, { text = "b" });
  relate "unboxed floats" [| Metres 1.; Metres 2. |] [| Metres 1. |];
  relate "unboxed fields" { width = Metres 1.; height = Metres 2. } { width = Metres 1.; height = Metres 3. };
  relate "unboxed recursion" (Children [ Children [] ]) (Children []);
  let text = String.make 3 'x' in
  Printf.printf "%b\n" ({ text } == { text });
  let exceptions () = [ Not_found; Code (Sys.opaque_identity 1); Code 2; Other "a"; Exit; Failure "a" ] in
  let agree a b =
    (a = b) = (compare a b = 0) && compare a b = - compare b a && (a <> b || Hashtbl.hash a = Hashtbl.hash b)
  in
  Printf.printf "%b\n" (List.for_all (fun a -> List.for_all (agree a) (exceptions ())) (exceptions ()));
  let rec endless = 1 :: endless in
  Printf.printf "%d\n" (compare (endless, 1) (endless, 2))
