class point : object method x : int end = object
  method x = 1
  method y = 2
end
