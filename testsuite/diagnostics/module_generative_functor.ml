module Fresh () = struct end
module Tag = Fresh (String)
