open Scalar

let round number digits =
  let scale = 10. ** float digits in
  Float.round (number *. scale) /. scale

let absolute : Value.t -> Value.t = function
  | Int number -> Int (abs number)
  | other -> Real (abs_float (Value.to_float other))

let rec gcd left right = if right = 0 then abs left else gcd right (left mod right)

(** The great circle between two latitudes and longitudes, on a sphere the size of the Earth. *)
let kilometres from_latitude from_longitude to_latitude to_longitude =
  let radians degrees = degrees *. Float.pi /. 180. in
  let haversine angle = sin (radians angle /. 2.) ** 2. in
  let shrinking = cos (radians from_latitude) *. cos (radians to_latitude) in
  let east = shrinking *. haversine (to_longitude -. from_longitude) in
  2. *. 6371. *. asin (sqrt (haversine (to_latitude -. from_latitude) +. east))

let () =
  List.iter
    (fun (name, body) -> define name (Real :: Returns Real) body)
    [ ("sqrt", sqrt); ("exp", exp); ("ln", log); ("log", log10); ("sin", sin); ("cos", cos) ];
  List.iter
    (fun (name, body) -> define name (Real :: Returns Int) (fun it -> truncate (body it)))
    [ ("floor", floor); ("ceil", ceil); ("round", Float.round) ];
  define "round" (Real :: Int :: Returns Real) round;
  define "abs" (Any :: Returns Any) absolute;
  define "power" (Real :: Real :: Returns Real) ( ** );
  define "gcd" (Int :: Int :: Returns Int) gcd;
  define "pi" (Returns Real) Float.pi;
  define "kilometres" (Real :: Real :: Real :: Real :: Returns Real) kilometres
