let plain () = __FUNCTION__
let value = __FUNCTION__
let curried x = fun y -> ignore (x, y); __FUNCTION__
let nested () = (fun () -> (fun () -> __FUNCTION__) ()) ()
let local () = let inner () = __FUNCTION__ and name = __FUNCTION__ in inner () ^ " " ^ name
let ( +! ) _ _ = __FUNCTION__
module Inner = struct let mapped = List.map (fun _ -> __FUNCTION__) [ 1 ] end
let () = List.iter print_endline ([ plain (); value; curried 1 2; nested (); local (); 1 +! 2 ] @ Inner.mapped)
