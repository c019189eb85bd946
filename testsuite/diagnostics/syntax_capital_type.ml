type Point = int * int
