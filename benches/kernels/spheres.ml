(* A ray tracer of float records and closures, with shadows and mirrors; prints the brightness so far. *)
type vec = { x : float; y : float; z : float }
type ray = { origin : vec; dir : vec }
type shape = { distance : ray -> float; normal : vec -> vec; colour : vec -> vec; shine : float }

let vec x y z = { x; y; z }
let ( +| ) a b = vec (a.x +. b.x) (a.y +. b.y) (a.z +. b.z)
let ( -| ) a b = vec (a.x -. b.x) (a.y -. b.y) (a.z -. b.z)
let ( *| ) k a = vec (k *. a.x) (k *. a.y) (k *. a.z)
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let unit a = (1. /. sqrt (dot a a)) *| a

let sphere centre radius colour shine =
  let distance ray =
    let v = centre -| ray.origin in
    let b = dot v ray.dir in
    let disc = (b *. b) -. dot v v +. (radius *. radius) in
    if disc < 0. then infinity
    else
      let t = b -. sqrt disc in
      if t > 1e-6 then t else infinity
  in
  { distance; normal = (fun p -> unit (p -| centre)); colour = (fun _ -> colour); shine }

let ground height =
  let distance ray =
    let t = (height -. ray.origin.y) /. ray.dir.y in
    if t > 1e-6 then t else infinity
  in
  let colour p =
    if (truncate (floor p.x) + truncate (floor p.z)) land 1 = 0 then vec 0.9 0.9 0.9 else vec 0.2 0.2 0.2
  in
  { distance; normal = (fun _ -> vec 0. 1. 0.); colour; shine = 0.2 }

let light = unit (vec (-1.) 2. (-1.))

let nearest scene ray =
  let closer (best, found) shape =
    let t = shape.distance ray in
    if t < best then (t, Some shape) else (best, found)
  in
  List.fold_left closer (infinity, None) scene

let rec trace scene depth ray =
  match nearest scene ray with
  | _, None -> vec 0.3 0.5 0.8
  | t, Some shape ->
    let p = ray.origin +| (t *| ray.dir) in
    let n = shape.normal p in
    let facing = dot n light in
    let blocks other = other.distance { origin = p; dir = light } < infinity in
    let lit = if facing <= 0. || List.exists blocks scene then 0.1 else 0.1 +. facing in
    let own = lit *| shape.colour p in
    if depth = 0 then own
    else
      let dir = ray.dir -| ((2. *. dot ray.dir n) *| n) in
      own +| (shape.shine *| trace scene (depth - 1) { origin = p; dir })

let () =
  let size = read_int () in
  let count = read_int () in
  let ball i =
    let f = float i in
    let centre = vec (float (i mod 5) *. 1.5 -. 3.) (0.1 *. f -. 0.4) (5. +. float (i / 5) *. 1.7) in
    sphere centre 0.6 (vec (0.04 *. f) 0.5 (1. -. 0.04 *. f)) 0.4
  in
  let scene = ground (-1.) :: List.init count ball in
  let sum = ref 0. in
  for row = 0 to size - 1 do
    for column = 0 to size - 1 do
      let along i = (float i +. 0.5) /. float size -. 0.5 in
      let c = trace scene 4 { origin = vec 0. 1. (-1.); dir = unit (vec (along column) (-.along row) 1.) } in
      sum := !sum +. c.x +. c.y +. c.z
    done;
    if row mod 50 = 49 then Printf.printf "%.9f\n" !sum
  done
