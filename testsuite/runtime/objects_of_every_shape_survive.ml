(* Cycles, sharing, strings and arrays on both sides of the large size outlive many collections. *)
type node = { label : string; weights : float array; mutable links : node array }

let lengths = [| 0; 1; 7; 8; 9; 31; 255; 1021; 1024; 4093; 4094; 4095; 5000 |]

let make seed =
  let length = lengths.(seed mod Array.length lengths) in
  {
    label = String.init (length * (1 + (seed land 7))) (fun i -> Char.chr ((i + seed) land 255));
    weights = Array.init length (fun i -> float_of_int (i + seed));
    links = [||];
  }

let digest node =
  String.fold_left (fun sum c -> (sum * 31) + Char.code c) 0 node.label
  + truncate (Array.fold_left ( +. ) 0. node.weights)

let () =
  let nodes = Array.init 26 make in
  for step = 0 to 399 do
    let fresh = make (step * 5) in
    let neighbour = nodes.(step * 7 mod 26) in
    fresh.links <- Array.init (2 + lengths.(step mod 13)) (fun i -> if i land 1 = 0 then fresh else neighbour);
    neighbour.links <- [| neighbour; fresh |];
    nodes.(step * 11 mod 26) <- fresh;
    if step mod 97 = 0 then Gc.compact ()
  done;
  Array.iter
    (fun node -> Printf.printf "%d %d %b\n" (digest node) (digest node.links.(1)) (node.links.(0) == node))
    nodes
