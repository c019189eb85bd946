(* Under -nolabels, only the labels of optional parameters count. *)
module Labelled : sig
  val map : f:('a -> 'b) -> 'a list -> 'b list
  val fold_left : f:('acc -> 'a -> 'acc) -> init:'acc -> 'a list -> 'acc
end = List

let clamp ?(low = 0) ~high x = max low (min high x)
let apply f = f 5 9
let difference : first:int -> second:int -> int = fun a b -> a - b
class point ~x ~y = object method sum = x + (10 * y) end

let () =
  let doubled = Labelled.map (fun x -> 2 * x) in
  Printf.printf "%d\n" (Labelled.fold_left ( + ) ~init:1 (doubled [ 1; 2; 3 ]));
  Printf.printf "%d %d %d\n" (List.hd (List.map (clamp 7) [ 8 ])) (clamp ~low:3 7 1) (apply clamp);
  Printf.printf "%d %d\n" (apply difference) (let at = new point 1 in (at 2)#sum)
