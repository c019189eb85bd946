(* accepted *)
let rec x = `Next x

(* accepted *)
type t = { self : t ref }
let rec x = { self = ref x }

(* refused: is needed before *)
let rec x = lazy y and y = lazy 1

(* refused: is needed before *)
let rec a = [| x |] and x = 1.0

(* accepted *)
let rec a = [| x |] and x = "text"

(* refused: is needed before *)
type t = { f : float }
let rec r = { f = x } and x = 1.0

(* refused: is needed before *)
type t = T of t [@@unboxed]
let rec x = T x

(* accepted *)
let f ~a ~b = a + List.length b
let rec g = f ~b:l and l = [ 1 ]

(* refused: is needed before *)
let rec x = let rec f () = g () and g () = List.length x in [ f () ]

(* accepted *)
let rec x = let rec f () = g () and g () = List.length x in ignore (fun () -> 0); [ f ]

(* accepted *)
module type S = sig val f : unit -> int end
let rec m = (module struct let f () = let module M = (val m : S) in M.f () end : S)

(* refused: is needed before *)
let rec x = let module M = struct let y = x end in 1 :: M.y

(* accepted *)
let rec x = let open struct let y = x end in 1 :: y

(* refused: is needed before *)
let rec x = { x with contents = 3 }

(* accepted *)
let rec f = lazy (fun n -> Lazy.force f (n + 1) + 1)
