class point = object
  val x = 1
  val y = x + 1
end
