(* Names that a signature loses: to a later include, to open struct, or as an unnamed argument. *)
module A = struct type t = float let x = 1.5 exception E of int module N = struct let v = 1 end end
module B = struct type t = string * int let y = ("b", 2) exception E of string module N = struct let v = "n" end end
module Both = struct
  include A
  let raise_first () = raise (E 3)
  let first_v = N.v
  include B
end
let () =
  Printf.printf "%g %s %d %s\n" Both.x (fst Both.y) Both.first_v Both.N.v;
  try Both.raise_first () with Both.E s -> print_endline s | A.E n -> Printf.printf "%d\n" n

module Counter = struct
  open struct
    type state = float ref
    let total : state = ref 0.
    exception Stop of float
    module L = List
  end
  let state = total
  let add xs = try L.iter (fun x -> if x < 0. then raise (Stop x); total := !total +. x) xs; 0. with Stop x -> x
end
let () = let stopped = Counter.add [1.; 2.5; -4.; 8.] in Printf.printf "%g %g\n" stopped !Counter.state

module Pair (X : sig type t val zero : t val show : t -> string end) = struct
  type t = { left : X.t; right : X.t }
  let zero = { left = X.zero; right = X.zero }
  let show p = X.show p.left ^ "," ^ X.show p.right
end
module Floats = Pair (struct type t = float let zero = 0.5 let show = string_of_float end)
module Secret = Pair (struct type t = Z | S of t let zero = S Z let show = function Z -> "z" | S _ -> "s" end)
let () = print_endline (Floats.show { Floats.zero with right = 2. } ^ " " ^ Secret.show Secret.zero)

include Pair (struct type t = int * float let zero = (1, 2.) let show (a, b) = Printf.sprintf "%d/%g" a b end)
let () = print_endline (show { zero with left = (7, 8.) })
let () = let open Pair (Floats) in print_endline (show zero)

module type Shape = sig
  type unit_ := float
  module S := String
  type t
  val make : unit_ -> t
  val name : t -> S.t
end
module Square : Shape with type t := float * float = struct
  let make x = (x, x)
  let name (a, b) = string_of_float (a *. b)
end
let () = print_endline (Square.name (Square.make 3.))
