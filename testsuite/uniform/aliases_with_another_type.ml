(* `as` may give a value another type, and it stays the same value. *)
let map f = function Ok x -> Ok (f x) | Error _ as e -> e
let inner = function Some (Ok n) -> Some (Ok (float n)) | (None | Some (Error _)) as other -> other
type ('a, 'b) three = A of 'a | B of 'b * float | C
let widen = function A n -> A (string_of_int n) | (B _ | C) as rest -> rest
let () =
  (match map float (Error "no") with Ok x -> print_float x | Error why -> print_endline why);
  List.iter (fun v -> match inner v with Some (Ok x) -> Printf.printf "%g\n" x | Some (Error c) -> Printf.printf "%c\n" c | None -> print_endline "none") [ Some (Ok 1); Some (Error 'e'); None ];
  List.iter (fun v -> match widen v with A s -> print_endline s | B (b, x) -> Printf.printf "%b %g\n" b x | C -> print_endline "C") [ A 1; B (true, 2.); C ];
  let failure : (int, int list) result = Error (List.init 2 succ) in
  let retype () = match failure with Ok _ -> Ok "" | Error _ as e -> e in
  Printf.printf "%b\n" (retype () == retype ())
