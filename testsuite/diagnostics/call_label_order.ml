let both f = f ~x:1 ~y:2 + f ~y:3 ~x:4
