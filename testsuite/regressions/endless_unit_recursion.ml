(* A call is no tail call just because nothing but () follows it. *)
let rec sequenced n = sequenced (n + 1); ()
let rec ignored n : unit = ignore (ignored (n + 1))
let rec discarded n = if n >= 0 then let _ = discarded (n + 1) in ()

let rec ping n = pong n; ()
and pong n = ping (n + 1)

let () =
  List.iter
    (fun f -> try f 0 with Stack_overflow -> print_endline "overflow")
    [ sequenced; ignored; discarded; ping ]
