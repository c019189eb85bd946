type id = { apply : 'a. 'a -> 'a }
