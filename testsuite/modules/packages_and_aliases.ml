(* What a package holds: aliases, externals, exceptions, submodules and functors. *)
module type S = sig
  module L = List
  module Inner : sig module T = String val n : int end
  external id : 'a -> 'a = "%identity"
  exception Oops of float * int
  type t = A | B of float
  val v : t
end
module M = struct
  let extra = ()
  type t = A | B of float
  let v = B 2.5
  exception Oops of float * int
  external id : 'a -> 'a = "%identity"
  module Inner = struct let n = 4 module T = String end
  module L = List
end
let package = (module M : S)
module U = (val package)
module Plain : sig
  module L : sig val length : 'a list -> int end
  module Inner : sig module T : sig val length : string -> int end val n : int end
  val id : 'a -> 'a
end = U
let () =
  Printf.printf "%d %d %d %g\n" (Plain.L.length [1; 2]) (Plain.Inner.T.length "abc") Plain.Inner.n (Plain.id 1.5);
  (match U.v with U.A -> () | U.B x -> Printf.printf "%g\n" x);
  try raise (M.Oops (1.5, 2)) with U.Oops (x, n) -> Printf.printf "%g %d\n" x n

module type Maker = functor (O : Set.OrderedType) -> Set.S with type elt = O.t
let count (module Make : Maker) =
  let module S = Make (Float) in
  S.cardinal (S.of_list [1.; 2.; 1.])
let () = Printf.printf "%d\n" (count (module Set.Make))

let sorted (type a) (module S : Set.S with type elt = a) (xs : a list) = S.elements (S.of_list xs)
let () =
  List.iter print_string (sorted (module Set.Make (String)) ["b"; "a"]);
  List.iter print_int (sorted (module Set.Make (struct type t = int let compare a b = compare b a end)) [1; 3; 2]);
  print_newline ()

module type Lists = module type of List
let () = let module L = (val (module List : Lists)) in print_int (L.fold_left ( + ) 0 (L.init 4 Fun.id)); print_newline ()

module Apply (X : sig module type T module V : T end) = struct module W = X.V end
module R = Apply (struct module type T = sig val x : float end module V = struct let x = 0.25 end end)
let () = Printf.printf "%g\n" R.W.x
