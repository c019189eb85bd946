module Base = struct
  include Stdlib
  module List = struct
    include List
    let sum = fold_left ( + ) 0
  end
  module Hashtbl = Stdlib__Hashtbl
end
open Base
let () =
  let table = Hashtbl.create 1 in
  Hashtbl.add table "k" (List.sum [1; 2; 3]);
  Printf.printf "%d %d\n" (Stdlib.Hashtbl.find table "k") (String.length "ab");
  (try raise Stdlib.Not_found with Base.Not_found -> print_endline "same exception");
  try ignore (Stdlib__List.hd []) with Failure message -> print_endline message

module Strings : module type of String = String
module Ints (X : module type of Int) = struct let two = X.succ X.one end
let () = let module I = Ints (Int) in print_endline (Strings.make I.two 'x')

let first : int Type.Id.t = Type.Id.make ()
let second : float Type.Id.t = Type.Id.make ()
let cast (type a b) (from : a Type.Id.t) (into : b Type.Id.t) (x : a) : b option =
  match Type.Id.provably_equal from into with Some Type.Equal -> Some x | None -> None
let () =
  Printf.printf "%b %b %b\n" (cast second second 1.5 = Some 1.5) (cast first second 1 = None)
    (Type.Id.uid first <> Type.Id.uid second)
