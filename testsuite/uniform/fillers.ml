(* A cast of 0 may fill any place that is not read. *)
external magic : 'a -> 'b = "%identity"
module Vector = struct
  type 'a t = { mutable items : 'a array; mutable size : int }
  let create () = { items = Array.make 2 (magic 0); size = 0 }
  let push v x =
    if v.size = Array.length v.items then v.items <- Array.append v.items (Array.make v.size (magic 0));
    v.items.(v.size) <- x; v.size <- v.size + 1
  let to_list v = List.init v.size (Array.get v.items)
end
let through l = let v = Vector.create () in List.iter (Vector.push v) l; Vector.to_list v
type 'a cons = { head : 'a; mutable tail : 'a list }
let map f l =
  let rec go last = function [] -> () | x :: rest -> let next = { head = f x; tail = [] } in last.tail <- magic next; go next rest in
  let first = { head = magic (); tail = [] } in
  go first l; first.tail
let () =
  List.iter (Printf.printf "%g ") (through [ 1.; 2.; 3. ]);
  List.iter (fun (a, b) -> Printf.printf "%s%Ld " a b) (through [ ("a", 1L); ("b", 2L); ("c", 3L) ]);
  List.iter (Printf.printf "%d ") (map succ [ 1; 2; 3 ]);
  List.iter (Printf.printf "%g ") (map float [ 1; 2 ]);
  Printf.printf "%d %b %c\n" (magic true) (magic 0) (magic 65)
