(* The arguments of a call that omits a label are still evaluated from right to left. *)
let say text = print_string (text ^ " ")

let join ~first =
  say "started";
  fun ~second ~third ~fourth -> List.iter Fun.id [ first; second; third; fourth ]

let waiting = join ~third:(say "third") ~first:(say "first") ~fourth:(say "fourth")
let () = say "defined"
let () = waiting ~second:(say "second")
