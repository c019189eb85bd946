(* A package that a pattern binds is in scope in later patterns, and in its own `let rec`. *)
module type Stop = sig exception Stop of int end
module type S = sig val f : int -> int end

let[@warning "-8"] code (module M : Stop) (M.Stop n) (a, b) = n + a + b

let () =
  let module M = struct exception Stop of int end in
  Printf.printf "%d\n" (code (module M) (M.Stop 4) (1, 2));
  (try ignore (code (module M) Exit (1, 2)) with Match_failure _ -> print_endline "no match");
  let rec (module M : S) = (module struct let f n = if n = 0 then 1 else n * again (n - 1) end)
  and again n = M.f n in
  Printf.printf "%d\n" (M.f 5)

(* A default runs before a later parameter is matched. *)
let ordered ?(first = print_string "default ") (lazy second) = (first, second)
let _ = ordered (lazy (print_endline "forced"))
