(* Each operator prints how it was grouped. *)
let node op a b = "(" ^ a ^ " " ^ op ^ " " ^ b ^ ")"
let show = print_endline

let () =
  let ( + ) = node "+" and ( - ) = node "-" and ( * ) = node "*" and ( ** ) = node "**" in
  let ( @ ) = node "@" and ( = ) = node "=" and ( && ) = node "&&" and ( || ) = node "||" in
  let ( := ) = node ":=" and ( lsl ) = node "lsl" and ( mod ) = node "mod" and ( #+ ) = node "#+" in
  let ( |> ) = node "|>" and ( ~- ) a = "-" ^ a and ( ! ) a = "!" ^ a and f a = "f " ^ a in
  let a, b, c, d = "a", "b", "c", "d" in
  show (a + b * c - d);
  show (a ** b ** c mod d lsl a);
  show (- a ** b);
  show (a @ b @ c + d = a |> b);
  show (a || b && c = d || a);
  show (a := b := c || d);
  show (f !a #+ b #+ c + - f d);
  show (a + let x = b in x * c + d);
  show (a * if true then b else c + d);
  show (a + match 1 with 0 -> b | _ -> c + d)

let () =
  let cell = [| 0 |] in
  if false then cell.(0) <- 1; print_int cell.(0);
  if true then if false then print_int 1 else print_int 2;
  if true then let x = 3 in print_int x; print_int 4; else print_int 5

let () =
  let pair = ref (0, 0) in
  if true then pair := 6, 7;
  (match !pair with (0, _ | _, 0) as _p -> () | a, b -> print_int a; print_int b;);
  (match [ 1 ], 2 with _ :: _ as l, n -> print_int (List.length l + n) | [], _ -> ());
  print_newline ();
;;

let ( .%() ) a i = a.(i - 1) and ( .%()<- ) a i v = a.(i - 1) <- v and \#let = 9
let () = let a = [| 0; 0; |] in a.%(2) <- \#let; print_int a.%(2); print_newline ()
