(* Every kind of member survives being packed. *)
module type ORDERED = sig type t val compare : t -> t -> int val sample : t list val show : t -> string end
module type S = sig
  exception Plain
  exception Record of { mutable count : int; level : float }
  type ext = ..
  type ext += Pair of int * float
  module Inner : sig val scale : float end
  module Sorted (O : ORDERED) : sig val text : string exception Own end
  val id : 'a -> 'a
  class counter : int -> object method next : int end
end
let make scale = (module struct
  exception Plain
  exception Record of { mutable count : int; level : float }
  type ext = ..
  type ext += Pair of int * float
  module Inner = struct let scale = scale let hidden = () end
  module Sorted (O : ORDERED) = struct module Set = Set.Make (O) let text = String.concat " " (List.map O.show Set.(elements (of_list O.sample))) exception Own end
  let id x = x
  class counter start = object val mutable n = start method next = n <- n + 1; n end
end : S)
module A = (val make 1.5)
module B = (val make 2.5)
module Floats = struct type t = float let compare = compare let sample = [ 2.; 1. ] let show = string_of_float end
module X = A.Sorted (Floats)
module Y = A.Sorted (Floats)
let name = function A.Plain -> "A" | B.Plain -> "B" | X.Own -> "X" | Y.Own -> "Y" | A.Record r -> r.count <- r.count + 1; Printf.sprintf "%d %g" r.count r.level | Not_found -> "Not_found" | _ -> "other"
let () =
  let record = A.Record { count = 1; level = 0.5 } in
  List.iter (fun e -> print_endline (try raise e with e -> name e)) [ B.Plain; A.Plain; Y.Own; record; record; B.Record { count = 0; level = 0. }; Not_found ];
  (match A.Pair (1, 2.) with A.Pair (n, x) -> Printf.printf "%d %g\n" n x | _ -> ());
  Printf.printf "%s %g %g %s %d\n" X.text (A.Inner.scale +. B.Inner.scale) (A.id 1.5) (B.id "s") (new A.counter 4)#next;
  Printf.printf "%b %b\n" ([%extension_constructor A.Plain] == [%extension_constructor A.Plain]) ([%extension_constructor A.Plain] = [%extension_constructor B.Plain]);
  let module Again = (val (module A : S)) in
  print_endline (name Again.Plain)
module type HOLDER = sig module type T module M : T module Use (_ : T) : sig val text : string end end
let holder = (module struct module type T = sig val n : int end module M = struct let n = 3 let other = 1 end module Use (X : T) = struct let text = string_of_int X.n end end : HOLDER)
let () = let (module H) = holder in let module R = H.Use (H.M) in print_endline R.text
