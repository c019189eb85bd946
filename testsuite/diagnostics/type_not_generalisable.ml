let identity : 'a. 'a -> 'a = Fun.id Fun.id
