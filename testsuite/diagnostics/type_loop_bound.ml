let () = for _ = 0 to 2.5 do () done
