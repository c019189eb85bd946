(* A ray tracer with shadows and mirrors, whose domains take rows from a shared counter. *)
type vector = { x : float; y : float; z : float }
type sphere = { centre : vector; radius : float; colour : vector; shine : float }

let add a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let sub a b = { x = a.x -. b.x; y = a.y -. b.y; z = a.z -. b.z }
let scale s a = { x = s *. a.x; y = s *. a.y; z = s *. a.z }
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let unit a = scale (1. /. sqrt (dot a a)) a

let scene =
  let ball i =
    let column = float (i mod 6) and row = float (i / 6) in
    { centre = { x = (1.3 *. column) -. 3.25; y = -0.5; z = 4. +. (1.4 *. row) }; radius = 0.5;
      colour = { x = 0.2 +. (column /. 8.); y = 0.9 -. (row /. 5.); z = 0.5 }; shine = float (i mod 3) /. 3. }
  in
  { centre = { x = 0.; y = -1001.; z = 0. }; radius = 1000.; colour = { x = 0.6; y = 0.6; z = 0.6 }; shine = 0.3 }
  :: List.init 24 ball

let light = unit { x = -1.; y = 2.; z = -1. }

let distance origin direction sphere =
  let offset = sub sphere.centre origin in
  let along = dot offset direction in
  let depth = (along *. along) -. dot offset offset +. (sphere.radius *. sphere.radius) in
  if depth < 0. || along < 0. then None else Some (along -. sqrt depth)

let nearest origin direction =
  let closer best sphere =
    match (distance origin direction sphere, best) with
    | Some d, Some (least, _) when d >= least -> best
    | Some d, _ when d > 1e-6 -> Some (d, sphere)
    | _ -> best
  in
  List.fold_left closer None scene

let rec trace origin direction bounces =
  match nearest origin direction with
  | None -> scale (0.6 +. (0.4 *. direction.y)) { x = 0.6; y = 0.7; z = 1. }
  | Some (d, sphere) ->
    let point = add origin (scale d direction) in
    let normal = unit (sub point sphere.centre) in
    let lit = if Option.is_none (nearest point light) then Float.max 0. (dot normal light) else 0. in
    let own = scale (0.15 +. lit) sphere.colour in
    if bounces = 0 || sphere.shine = 0. then own
    else
      let mirrored = sub direction (scale (2. *. dot direction normal) normal) in
      add (scale (1. -. sphere.shine) own) (scale sphere.shine (trace point mirrored (bounces - 1)))

let () =
  let size, domains = Scanf.scanf " %d %d" (fun a b -> (a, b)) in
  let image = Bytes.create (3 * size * size) and next_row = Atomic.make 0 in
  let rec render () =
    let row = Atomic.fetch_and_add next_row 1 in
    if row < size then (
      for column = 0 to size - 1 do
        let across n = (float n /. float size) -. 0.5 in
        let direction = unit { x = across column; y = -0.25 -. across row; z = 0.8 } in
        let { x; y; z } = trace { x = 0.; y = 1.5; z = 0. } direction 4 in
        let put part level = Bytes.set_uint8 image ((3 * ((row * size) + column)) + part) (min 255 (truncate (255. *. level))) in
        put 0 x; put 1 y; put 2 z
      done;
      render ())
  in
  let others = List.init (domains - 1) (fun _ -> Domain.spawn render) in
  render ();
  List.iter Domain.join others;
  Printf.printf "%d\n" (Bytes.fold_left (fun sum c -> ((sum * 31) + Char.code c) land 0xFFFFFFF) 0 image)
