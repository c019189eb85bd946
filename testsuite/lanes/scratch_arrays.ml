(* Each lane has its own working space. What a round leaves there is seen as if there were one. *)
let ray = Array.make 2 0. and distance = Array.make 1 0. and face = Array.make 1 9 and hit_face = Array.make 1 8

let meets wall =
  let t = (float wall -. ray.(0)) /. ray.(1) in
  t > 0. && begin
    if wall land 1 = 1 then face.(0) <- wall;
    distance.(0) <- sqrt t;
    true
  end

let pixel x =
  ray.(0) <- float x *. 0.13;
  ray.(1) <- (if x mod 11 < 8 then 0.5 else -0.25);
  let nearest = ref 99. in
  for wall = 0 to 6 do
    if meets wall && distance.(0) < !nearest then (nearest := distance.(0); hit_face.(0) <- face.(0))
  done;
  !nearest

let width = Sys.opaque_identity 70

let () =
  let sum = ref 0. in
  for x = 0 to width do sum := !sum *. 1.01 +. pixel x done;
  Printf.printf "%h %h %h %d %d\n" !sum ray.(0) distance.(0) face.(0) hit_face.(0);
  (* Some of these use a face that an earlier round left. *)
  for x = 0 to width do let t = pixel x in Printf.printf "%.0f " (t *. float hit_face.(0)) done;
  print_newline ()

type vector = { x : float; y : float }
type shape = Disc of vector * float | Floor of float | Either of shape * shape

let rec gap p = function
  | Disc (c, r) -> let dx = p.x -. c.x and dy = p.y -. c.y in Some (sqrt (dx *. dx +. dy *. dy) -. r)
  | Floor height -> if p.y > height then Some (p.y -. height) else None
  | Either (left, right) -> gap p (if p.x < 3. then left else right)

let scene = Sys.opaque_identity [ Floor 1.; Either (Disc ({ x = 1.; y = 2. }, 0.5), Floor 0.); Disc ({ x = 6.; y = 0. }, 2.) ]

let rec bounce p depth =
  let t = List.fold_left (fun best s -> match gap p s with Some t when t < best -> t | _ -> best) 9. scene in
  if depth = 0 || t > 2. then t else t +. 0.5 *. bounce { x = p.y +. t; y = p.x *. 0.7 } (depth - 1)

let () =
  let sum = ref 0. in
  for i = 0 to width do sum := !sum +. bounce { x = float i *. 0.1; y = 1.5 } (i land 3) done;
  Printf.printf "%h\n" !sum
