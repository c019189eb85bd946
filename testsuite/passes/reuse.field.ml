module Ints = Set.Make (Int)
type walk = { mutable seen : Ints.t; mutable best : Ints.t; mutable saved : Ints.t }
let[@inline never] visit walk x y =
  walk.seen <- Ints.add x walk.seen;
  walk.saved <- walk.best;
  walk.best <- Ints.add y walk.best
let () =
  let walk = Ints.{ seen = empty; best = empty; saved = empty } in
  for i = 1 to Sys.opaque_identity 3 do visit walk i (-i) done;
  print_int (Ints.cardinal walk.seen + Ints.cardinal walk.saved)
