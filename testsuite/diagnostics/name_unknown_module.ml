let () = Geometry.draw ()
