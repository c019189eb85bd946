(* Late binding, several parents, ancestors, and the order in which an object is made. *)

let say text = print_endline text

class virtual shape name =
  object (self)
    val mutable moves = 0
    method virtual area : float
    method name : string = name
    method move = moves <- moves + 1
    method describe = Printf.sprintf "%s of area %g, moved %d times" self#name self#area moves
    initializer say ("shape " ^ name)
  end

class coloured (colour : string) =
  object
    val shade = (say "shade"; colour)
    method describe = "something " ^ shade
    initializer say "coloured"
  end

class square side =
  let area = (say "area"; side *. side) in
  object
    initializer say "before the parents"
    inherit coloured "red" as paint
    inherit! shape "square" as super
    val unused = say "own variable"
    method area = area
    method! move = super#move; moves <- moves * 10
    method! describe = super#describe ^ "; " ^ paint#describe
    initializer say "square"
  end

class big = object inherit square 10. as super method! area = super#area +. 0.5 end

let () =
  let shapes = [ new square 2.; new big ] in
  List.iter (fun shape -> shape#move; shape#move; say shape#describe) shapes

(* A `let` before the first parameter runs once; a later one runs for each application. *)
class staged =
  let () = say "once" in
  fun a ->
    let doubled = (say "first argument"; 2 * a) in
    fun b -> object method sum = doubled + b end

let () =
  let partial = new staged 1 in
  let x = partial 10 in
  let y = partial 20 in
  Printf.printf "%d %d %b\n" x#sum y#sum (x == y)

class window ?(width = 80) ~height () = object method size = width * height end
class wide = window ~width:100
class plain = window ~height:2 ()

let () = Printf.printf "%d %d\n" (new wide ~height:3 ())#size (new plain)#size

(* An object can inherit too. *)
let counter step = object inherit shape "counter" method area = float (step * moves) end

let () =
  let a = counter 2 and b = counter 5 in
  a#move; b#move; b#move;
  Printf.printf "%g %g\n" a#area b#area
