module Box (X : sig type t end) = struct type t = Box of X.t * float | Empty  exception Full of X.t end
module F = struct type t = float end
module G = F
module One = Box (F)
module Two = Box (G)
let show : Box(F).t -> string = function Box (a, b) -> string_of_float (a +. b) | Empty -> "empty"
let () = print_endline (show (One.Box (1., 2.)) ^ " " ^ show Two.Empty ^ " " ^ show (Two.Box (3., 4.)))
let () = try raise (One.Full 1.) with Two.Full _ -> print_endline "two" | One.Full _ -> print_endline "one"

let size (set : Set.Make(String).t) = let module S = Set.Make (String) in S.cardinal set
module Names = Set.Make (String)
let () = Printf.printf "%d\n" (size (Names.of_list ["a"; "b"; "a"]))

module Fresh () = struct let count = ref 0 let next () = incr count; !count end
module P = Fresh ()
module Q = Fresh ()
let () = ignore (P.next ()); Printf.printf "%d %d\n" (P.next ()) (Q.next ())

(* The body keeps the meaning that it had where it was written. *)
type r = { name : string }
module Get (X : sig type t val v : t end) = struct
  type s = { name : int }
  let get x = x.name
end
let () = let module M = Get (struct type t = r let v = { name = "r" } end) in print_int (M.get { name = 3 }); print_newline ()

module Shared (X : sig end) = struct let cell = ref [] end
module S1 = Shared (F)
let () = S1.cell := [2.5]; List.iter print_float !S1.cell; print_newline ()

let () = print_string "order: "
module Noisy (X : sig end) = struct let () = print_string "body " end
module _ = (struct let () = print_string "functor " module F = Noisy end)
module Both (X : sig end) (Y : sig end) = struct end
module _ = Both (struct let () = print_string "left " end) (Noisy (struct let () = print_string "right " end))
let () = print_newline ()
