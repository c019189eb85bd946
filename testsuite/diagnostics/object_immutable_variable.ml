class point = object
  val x = 0
  method move = x <- x + 1
end
