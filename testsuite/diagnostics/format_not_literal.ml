let line = "done\n"
let () = Printf.printf line
