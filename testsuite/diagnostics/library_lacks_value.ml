let () = Gc.finalise ignore (ref 0)
