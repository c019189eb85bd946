let run f = match f () with exception Not_found -> ()
