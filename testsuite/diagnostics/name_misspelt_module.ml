let () = Prinft.printf "hello\n"
