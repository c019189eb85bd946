type colour = [ `Red | `Green | `Blue ]

let narrow (colour : colour) = (colour :> [ `Red | `Green ])
