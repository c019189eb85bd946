class point = object
  val made = __FUNCTION__
  method made = made
  method name = __FUNCTION__
  method inner () = let helper () = __FUNCTION__ in helper ()
  method each l = List.map (fun () -> __FUNCTION__) l
end

let alone = object method name = __FUNCTION__ end

let () =
  let p = new point in
  List.iter print_endline ([p#made; p#name; p#inner (); alone#name] @ p#each [()])
