(* Complex numbers. Division and square roots scale by the larger part, so that they overflow only
   when the result does. *)

type t = { re : float; im : float }

let zero : t = { re = 0.0; im = 0.0 }
let one : t = { re = 1.0; im = 0.0 }
let i : t = { re = 0.0; im = 1.0 }
let neg (z : t) : t = { re = -.z.re; im = -.z.im }
let conj (z : t) : t = { z with im = -.z.im }
let add (a : t) (b : t) : t = { re = a.re +. b.re; im = a.im +. b.im }
let sub (a : t) (b : t) : t = { re = a.re -. b.re; im = a.im -. b.im }

let mul (a : t) (b : t) : t =
  { re = (a.re *. b.re) -. (a.im *. b.im); im = (a.re *. b.im) +. (a.im *. b.re) }

(* Robert Smith's algorithm 116 (1962). *)
let div (a : t) (b : t) : t =
  let over divisor re im = { re = re /. divisor; im = im /. divisor } in
  if abs_float b.re >= abs_float b.im then
    let slope = b.im /. b.re in
    over (b.re +. (slope *. b.im)) (a.re +. (slope *. a.im)) (a.im -. (slope *. a.re))
  else
    let slope = b.re /. b.im in
    over (b.im +. (slope *. b.re)) ((slope *. a.re) +. a.im) ((slope *. a.im) -. a.re)

let inv (z : t) : t = div one z
let norm2 (z : t) : float = (z.re *. z.re) +. (z.im *. z.im)
let norm (z : t) : float = hypot z.re z.im
let arg (z : t) : float = atan2 z.im z.re

let polar (radius : float) (angle : float) : t =
  { re = cos angle *. radius; im = sin angle *. radius }

let exp (z : t) : t = polar (exp z.re) z.im
let log (z : t) : t = { re = log (norm z); im = arg z }
let pow (base : t) (power : t) : t = exp (mul power (log base))

let sqrt (z : t) : t =
  let across = abs_float z.re and up = abs_float z.im in
  let larger, smaller = if across >= up then (across, up) else (up, across) in
  if larger = 0.0 && smaller = 0.0 then zero
  else
    let ratio = smaller /. larger in
    let scaled_real = if across >= up then 1.0 else ratio in
    let major = sqrt larger *. sqrt (0.5 *. (scaled_real +. sqrt (1.0 +. (ratio *. ratio)))) in
    if z.re >= 0.0 then { re = major; im = 0.5 *. z.im /. major }
    else { re = 0.5 *. up /. major; im = (if z.im >= 0.0 then major else -.major) }
