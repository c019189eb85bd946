(* Collections come at every depth, going down and up, while frames hold young objects that change. *)
let churn k = List.length (List.init k string_of_int)

let rec climb depth cell =
  let own = ref [ depth ] in
  cell := depth :: !cell;
  let first = if depth > 0 then climb (depth - 1) own else churn 20_000 in
  own := churn (depth mod 50) :: !own;
  let second = if depth mod 1000 = 999 then climb 500 own else 0 in
  List.fold_left ( + ) (first + second) !own

(* These frames hold no object at all. *)
let rec bare depth = if depth = 0 then [ churn 20_000 ] else
  let below = bare (depth - 1) in
  if depth mod 1000 = 0 then List.length (bare 10) :: below else churn (depth mod 50) :: below

let () = Printf.printf "%d %d\n" (climb 5000 (ref [])) (List.fold_left ( + ) 0 (bare 5000))
