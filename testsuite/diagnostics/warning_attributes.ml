(* Only the lines that say `loud` get a warning. *)
let quiet x = match[@warning "-8"] x with Some y -> y
let loud x = match x with Some y -> y
let quiet x = (match x with Some y -> y) [@warning "-partial-match"]
let quiet x = let[@warning "-8"] (Some y) = x in y
let quiet () = let a = 1 in 2 [@@ocaml.warning "-26"]
let quiet () = succ 1 [@warning "-10"]; begin[@warning "-10"] 2; () end
module M = struct
  let loud () = 1; ()
  [@@@warning "-a+27"]
  let quiet () = 1; ()
  let loud unused = ()
end
let loud () = 1; () [@@warnerror "+10"]
