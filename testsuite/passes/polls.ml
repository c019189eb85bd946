let[@inline never] wait stop = while not !stop do () done
let () = Sys.catch_break true; wait (Sys.opaque_identity (ref true))
