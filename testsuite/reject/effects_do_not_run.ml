type _ Effect.t += Ask : int Effect.t
let resume k =
  Effect.Deep.continue k 1
let () = ignore (Sys.opaque_identity resume)
