type +'a sink = 'a -> unit
