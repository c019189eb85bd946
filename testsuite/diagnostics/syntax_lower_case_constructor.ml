type colour = red | green
