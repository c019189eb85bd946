(* Ray-traces glass, metal and painted spheres at sunset, and writes the picture in PPM format.

     mlc examples/raytracer.ml && ./raytracer > picture.ppm

   Optional arguments give the width in pixels and the number of rays for each pixel. *)

module Vec = struct
  type t = { x : float; y : float; z : float }

  let make (x : float) (y : float) (z : float) : t = { x; y; z }
  let ( + ) (a : t) (b : t) : t = make (a.x +. b.x) (a.y +. b.y) (a.z +. b.z)
  let ( - ) (a : t) (b : t) : t = make (a.x -. b.x) (a.y -. b.y) (a.z -. b.z)
  let ( * ) (k : float) (a : t) : t = make (k *. a.x) (k *. a.y) (k *. a.z)
  let tint (a : t) (b : t) : t = make (a.x *. b.x) (a.y *. b.y) (a.z *. b.z)
  let dot (a : t) (b : t) : float = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
  let normalise (a : t) : t = (1. /. sqrt (dot a a)) * a
  let blend (share : float) (a : t) (b : t) : t = ((1. -. share) * a) + (share * b)
  let reflect (a : t) ~(normal : t) : t = a - ((2. *. dot a normal) * normal)

  let cross (a : t) (b : t) : t =
    make ((a.y *. b.z) -. (a.z *. b.y)) ((a.z *. b.x) -. (a.x *. b.z)) ((a.x *. b.y) -. (a.y *. b.x))
end

type colour = Vec.t
type ray = { origin : Vec.t; direction : Vec.t }
type material = Paint of colour | Metal of colour | Glass of { index : float }
type sphere = { centre : Vec.t; radius : float; material : material }
type hit = { point : Vec.t; normal : Vec.t; surface : material }

(* ---- Sampling ---- *)

let seed = ref 1

(* A number between -1 and 1. *)
let jitter () : float =
  seed := ((!seed * 25214903917) + 11) land 0xFFFF_FFFF_FFFF;
  (float (!seed lsr 17) /. 1073741824.) -. 1.

let rec in_unit_ball () : Vec.t =
  let x = jitter () in
  let y = jitter () in
  let v = Vec.make x y (jitter ()) in
  if Vec.dot v v < 1. then v else in_unit_ball ()

(* ---- The scene ---- *)

let black = Vec.make 0. 0. 0.
let sun = Vec.normalise (Vec.make (-0.8) 0.55 (-0.45))
let sunlight = Vec.make 1.25 0.98 0.7
let haze = Vec.make 1. 0.66 0.42

let spheres =
  let resting x z radius material = { centre = Vec.make x radius z; radius; material } in
  let bead i =
    let angle = float i *. 2. *. Float.pi /. 11. in
    let channel phase = 0.03 +. (0.85 *. ((0.5 +. (0.5 *. cos (angle +. phase))) ** 2.)) in
    resting (3.4 *. sin angle) (2.7 *. cos angle) 0.33 (Paint (Vec.make (channel 3.) (channel 5.1) (channel 0.9)))
  in
  Array.append (Array.init 11 bead)
    [| resting (-2.) 0.5 0.9 (Metal (Vec.make 0.95 0.68 0.28));
       resting 0. (-0.3) 1. (Glass { index = 1.5 });
       resting 1.9 0.9 1.15 (Metal (Vec.make 0.8 0.82 0.88)) |]

let sky (direction : Vec.t) : colour =
  let height = Float.max 0. direction.y in
  Vec.blend (height /. (height +. 0.14)) haze (Vec.make 0.04 0.22 0.66)

let tile (point : Vec.t) : material =
  let dark = (int_of_float (floor point.x) + int_of_float (floor point.z)) land 1 = 0 in
  Paint (if dark then Vec.make 0.05 0.07 0.11 else Vec.make 0.72 0.7 0.66)

(* ---- Tracing ---- *)

let epsilon = 1e-4

let distance_to (ray : ray) (sphere : sphere) : float =
  let offset = Vec.(sphere.centre - ray.origin) in
  let along = Vec.dot offset ray.direction in
  let half_chord2 = (along *. along) -. Vec.dot offset offset +. (sphere.radius *. sphere.radius) in
  if half_chord2 < 0. then infinity
  else
    let near = along -. sqrt half_chord2 and far = along +. sqrt half_chord2 in
    if near > epsilon then near else if far > epsilon then far else infinity

let first_hit (ray : ray) : (float * hit) option =
  let to_floor = if ray.direction.y < 0. then ray.origin.y /. -.ray.direction.y else infinity in
  let nearer ((best, _) as nearest) sphere =
    let distance = distance_to ray sphere in
    if distance < best then (distance, Some sphere) else nearest
  in
  let distance, sphere = Array.fold_left nearer (to_floor, None) spheres in
  let point = Vec.(ray.origin + (distance * ray.direction)) in
  match sphere with
  | Some s -> Some (distance, { point; normal = Vec.((1. /. s.radius) * (point - s.centre)); surface = s.material })
  | None when distance < infinity -> Some (distance, { point; normal = Vec.make 0. 1. 0.; surface = tile point })
  | None -> None

(* The sun is a disc, so shadows are soft. *)
let direct_light (hit : hit) : colour =
  let ray = { origin = hit.point; direction = Vec.(normalise (sun + (0.07 * in_unit_ball ()))) } in
  let facing = Vec.dot hit.normal ray.direction in
  if facing <= 0. || Array.exists (fun sphere -> distance_to ray sphere < infinity) spheres then black
  else Vec.(facing * sunlight)

(* Schlick's approximation of the share of light that a surface reflects. *)
let reflectance (cosine : float) : float =
  let c = 1. -. Float.abs cosine in
  0.04 +. (0.96 *. c *. c *. c *. c *. c)

let refract (direction : Vec.t) (normal : Vec.t) (index : float) : Vec.t =
  let entering = Vec.dot direction normal < 0. in
  let normal, ratio = if entering then (normal, 1. /. index) else (Vec.(-1. * normal), index) in
  let cosine = -.Vec.dot direction normal in
  let k = 1. -. (ratio *. ratio *. (1. -. (cosine *. cosine))) in
  if k < 0. then Vec.reflect direction ~normal
  else Vec.((ratio * direction) + (((ratio *. cosine) -. sqrt k) * normal))

(* [weight] is how much the ray matters to the pixel; faint rays are not followed. *)
let rec trace (weight : float) (ray : ray) : colour =
  match if weight < 0.02 then None else first_hit ray with
  | None -> sky ray.direction
  | Some (distance, hit) -> Vec.blend (1. /. (1. +. (distance *. distance /. 2500.))) haze (shade weight ray hit)

and shade (weight : float) (ray : ray) (hit : hit) : colour =
  let follow share direction = trace (0.7 *. share *. weight) { origin = hit.point; direction } in
  let mirrored = Vec.reflect ray.direction ~normal:hit.normal in
  let gloss = reflectance (Vec.dot ray.direction hit.normal) in
  let glint = Vec.dot mirrored sun in
  let highlight = if glint > 0.99 then Vec.((400. *. (glint -. 0.99)) * sunlight) else black in
  let coated beneath = Vec.blend gloss beneath (follow gloss mirrored) in
  let body =
    match hit.surface with
    | Metal colour -> Vec.tint colour (follow 1. mirrored)
    | Glass { index } -> coated (follow 1. (refract ray.direction hit.normal index))
    | Paint colour -> coated Vec.(tint colour (direct_light hit + (0.45 * sky hit.normal)))
  in
  Vec.(body + highlight)

(* ---- The camera ---- *)

let eye = Vec.make 1.2 2.3 (-8.6)
let forward = Vec.(normalise (make 0. 0.7 0. - eye))
let right = Vec.(normalise (cross (make 0. 1. 0.) forward))
let up = Vec.cross forward right

let pixel ~(width : int) ~(height : int) ~(samples : int) (x : int) (y : int) : colour =
  let sum = ref black in
  for _ = 1 to samples do
    let u = (float ((2 * x) - width) +. jitter ()) /. float width in
    let v = (float (height - (2 * y)) +. jitter ()) /. float width in
    let direction = Vec.(normalise ((1.9 * forward) + (u * right) + (v * up))) in
    sum := Vec.(!sum + trace 1. { origin = eye; direction })
  done;
  Vec.((1. /. float samples) * !sum)

let argument (position : int) ~(default : int) : int =
  if position >= Array.length Sys.argv then default
  else
    match int_of_string_opt Sys.argv.(position) with
    | Some n when n > 0 -> n
    | _ ->
      prerr_endline "usage: raytracer [WIDTH [RAYS_PER_PIXEL]] > picture.ppm";
      exit 2

let () =
  let width = argument 1 ~default:960 and samples = argument 2 ~default:12 in
  let height = width * 9 / 16 in
  set_binary_mode_out stdout true;
  Printf.printf "P6\n%d %d\n255\n" width height;
  for y = 0 to height - 1 do
    for x = 0 to width - 1 do
      let colour = pixel ~width ~height ~samples x y in
      let write light = output_byte stdout (int_of_float (255. *. sqrt (Float.min 1. light))) in
      List.iter write [ colour.x; colour.y; colour.z ]
    done
  done
