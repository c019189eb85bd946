let handlers : (int -> unit) list ref = ref []
let[@inline never] register handler = handler 0; handlers := handler :: !handlers
let unregister handler = handlers := List.filter (fun other -> other != handler) !handlers
let fire event = List.iter (fun handler -> handler event) !handlers
let log prefix event = Printf.printf "%s%d " prefix event
let show answer = print_endline (string_of_bool answer)

let[@inline never] run step =
  let add x = x + step in
  show (add == add);
  let named event = log "named" (event + step) in
  let polymorphic _ = log "polymorphic" step in
  let partial = log (string_of_int step) in
  let rec once event = log "once" (event + step); if event > 0 then unregister once in
  let twin event = log "named" (event + step) in
  register named;
  register polymorphic;
  register partial;
  register once;
  List.iter (fun it -> show (List.memq it !handlers)) [named; polymorphic; partial; once; twin];
  fire 1;
  show (List.memq once !handlers);
  unregister named;
  unregister partial;
  fire 2;
  show (compare polymorphic (List.hd !handlers) = 0)

let () = run (Sys.opaque_identity 10)
