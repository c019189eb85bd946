let counter = object method get = 0 end
