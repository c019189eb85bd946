let () = Printf.printf "%(%d%)\n" "%3d" 1
