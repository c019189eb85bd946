class cell x = object method get = x end
