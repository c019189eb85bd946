let table : int Hashtbl.t = Hashtbl.create 8
