(* A continuation that is dropped takes with it all that its frames hold, even other continuations.
   OCaml frees a fiber's stack only if it is resumed, but it does free these arrays. *)
open Effect
open Effect.Deep
type _ Effect.t += Stop : unit Effect.t
type chain = End | Link of (unit, chain) continuation

let link earlier =
  try
    let big = Sys.opaque_identity (Array.make 1000 0.5) in
    perform Stop;
    ignore (Sys.opaque_identity big);
    earlier
  with effect Stop, k -> Link k

let live () = Gc.full_major (); (Gc.stat ()).live_words

let () =
  let chain = ref End in
  for _ = 1 to 1000 do chain := link !chain done;
  Printf.printf "held %b\n" (live () > 1_000_000);
  ignore (Sys.opaque_identity !chain);
  chain := End;
  Printf.printf "freed %b\n" (live () < 100_000)
