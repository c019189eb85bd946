(* Inherited methods are copied at the heir's types, and a call may know less of a type than they do. *)
class virtual ['a] twice = let made = ref 0 in fun (first : 'a) -> object (self)
  val mutable last = first
  method virtual step : 'a -> 'a
  method run x = last <- self#step (self#step x); last
  method made = !made
  method depth : 'b. 'b -> int -> int = fun x n -> if n = 0 then 0 else 1 + self#depth (x, x) (n - 1)
  initializer incr made
end
class doubler = object inherit [float] twice 0. method step x = x *. 2. end
class grower = object inherit [int list] twice [] as super method step l = 1 :: l method! run l = List.rev (super#run l) end
let shifter by = object inherit [int * float] twice (0, 0.) method step (n, x) = (n + by, x +. 0.5) end

type any = Any : < run : 'a -> 'a; .. > * 'a * ('a -> string) -> any
let () =
  let d = new doubler and g = new grower in
  Printf.printf "%g %d %d %d\n" (d#run 1.5) (List.hd (g#run [ 7 ])) (fst ((shifter 3)#run (1, 0.))) (d#depth 'x' 20);
  [ Any (d, 2., string_of_float); Any (shifter 1, (0, 1.), fun (_, x) -> string_of_float x) ]
  |> List.iter (fun (Any (o, x, show)) -> print_endline (show (o#run x)));
  Printf.printf "%d\n" g#made
