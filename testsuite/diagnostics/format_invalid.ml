let () = Printf.printf "100% wrong\n"
