(* A module that a parameter or a case unpacks is in scope in the guard and in the body. *)
module type S = sig type t val v : t val s : t -> string end
let sh (type a) ?(m : (module S) option) (module M : S with type t = a) (x : a) = M.s x ^ M.s M.v
let () = print_endline (sh (module struct type t = float let v = 1. let s = string_of_float end) 2.)
let () = match (module struct type t = int let v = 3 let s = string_of_int end : S) with (module M) when M.s M.v = "3" -> print_endline (M.s M.v) | _ -> ()
