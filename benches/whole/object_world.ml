(* Creatures with state in instance variables move in a field, and observers hear of what they do. *)
class virtual body x0 y0 = object (self)
  val mutable x : float = x0
  val mutable y : float = y0
  val mutable energy = 100
  method x = x
  method y = y
  method alive = energy > 0
  method virtual speed : float
  method virtual heading : int -> float * float
  method private wrap v = if v < 0. then v +. 100. else if v >= 100. then v -. 100. else v
  method step tick =
    let dx, dy = self#heading tick in
    x <- self#wrap (x +. (dx *. self#speed));
    y <- self#wrap (y +. (dy *. self#speed));
    energy <- energy - 1
  method feed amount = energy <- energy + amount
end
class walker x y = object
  inherit body x y
  method speed = 0.5
  method heading tick = if tick land 8 = 0 then (1., 0.25) else (-0.25, 1.)
end
class runner x y pace = object
  inherit walker x y as super
  method! speed = pace *. super#speed
  method! step tick = super#step tick; if tick land 3 = 0 then energy <- energy - 1
end
class follower x0 y0 (leader : body) = object
  inherit body x0 y0
  method speed = 0.125
  method heading _ = (leader#x -. x, leader#y -. y)
end

class ['a] signal = object
  val mutable listeners : ('a -> unit) list = []
  method connect f = listeners <- f :: listeners
  method emit v = List.iter (fun f -> f v) listeners
end
let counter () = object
  val mutable count = 0
  method bump = count <- count + 1
  method count = count
end

let seed = ref 9
let random n = seed := ((!seed * 1103515245) + 12345) land 0x3FFFFFFF; (!seed lsr 8) mod n
let spawn leader : body =
  let x = float (random 100) in
  let y = float (random 100) in
  match random 3 with 0 -> new walker x y | 1 -> new runner x y 3. | _ -> new follower x y leader

let () =
  let leader = new walker 0. 0. and died = new signal and deaths = counter () and spread = ref 0. in
  let bodies = Array.init 300 (fun _ -> spawn leader) in
  died#connect (fun _ -> deaths#bump);
  died#connect (fun (b : body) -> spread := !spread +. b#x -. b#y);
  for tick = 1 to read_int () do
    leader#step tick;
    Array.iteri (fun i b ->
        b#step tick;
        if b#x < 10. && b#y < 50. then b#feed 1;
        if not b#alive then (died#emit b; bodies.(i) <- spawn leader)) bodies
  done;
  Printf.printf "%d deaths, spread %.2f\n" deaths#count !spread
