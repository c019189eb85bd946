class virtual shape = object method virtual area : float end
class square = object inherit shape method side = 1.0 end
