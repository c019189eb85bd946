type colour = [ `Red | `Green ]
