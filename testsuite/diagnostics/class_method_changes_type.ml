class point = object method size = 1 end
class big = object inherit point method! size = 1.5 end
