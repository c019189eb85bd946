(* An unsafe module runs after those that it needs, and a safe one has stand-ins until it runs. *)
module rec A : sig val x : int end = struct let () = print_string "A" let x = B.y + 2 end
and B : sig val y : int exception E end = struct let () = print_string "B" let y = 10 exception E end
and C : sig val f : int -> int val z : int Lazy.t module N : sig val g : unit -> int end end = struct
  let () = print_string "C"
  let f n = n + 1
  let z = lazy A.x
  module N = struct let g () = try raise B.E with B.E -> A.x + 1 end
end
let () = Printf.printf " %d %d %d\n" A.x (Lazy.force C.z) (C.N.g ())

module rec Early : sig val f : unit -> int end = struct
  let () = try ignore (Late.g ()) with Undefined_recursive_module (_, line, column) -> Printf.printf "%d:%d\n" line column
  let f () = Late.g ()
end
and Late : sig val g : unit -> int end = struct let g () = 5 end
let () = Printf.printf "%d\n" (Early.f ())

module rec Types : sig type t = Leaf of float | Node of Forest.t end = Types
and Forest : sig type t = { trees : Types.t list } end = Forest
let rec sum = function Types.Leaf x -> x | Node { trees } -> List.fold_left (fun s t -> s +. sum t) 0. trees
let () = Printf.printf "%g\n" (sum (Node { trees = [Leaf 1.5; Node { trees = [Leaf 2.] }] }))

module Fix (F : functor (X : sig val f : int -> int end) -> sig val f : int -> int end) = struct
  module rec M : sig val f : int -> int end = F (M)
end
module Fact = Fix (functor (X : sig val f : int -> int end) -> struct let f n = if n = 0 then 1 else n * X.f (n - 1) end)
let () = Printf.printf "%d\n" (Fact.M.f 5)
