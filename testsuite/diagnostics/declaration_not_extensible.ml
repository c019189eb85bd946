type colour = Red
type colour += Green
